// What a scorer works out about a chip, kept so that the next model works out only what is new.
import type { Chip } from '../imagery/chip.ts';

/** By key. The values are small, and survive CBOR. */
export type Evidence = Record<string, unknown>;

const caches = new WeakMap<Chip, { held: Evidence; used: Set<string> }>();

/** From now on `remembered` keeps its values for this chip. `earlier` must be from the same method, revision and settings. */
export function keepEvidence(chip: Chip, earlier: Evidence = {}): void {
  caches.set(chip, { held: earlier, used: new Set() });
}

/** What has been asked for since `keepEvidence`, so that the evidence of replaced classes falls away. */
export function evidenceUsed(chip: Chip): Evidence {
  const { held = {}, used = [] } = caches.get(chip) ?? {};
  return Object.fromEntries([...used].map((key) => [key, held[key]]));
}

/**
 * A value for each chip, worked out only for those that lack it. `key` names all that the value depends on, beside the
 * chip and the method's revision and settings: a class by its `id`, for one.
 */
export function remembered<Value>(chips: Chip[], key: string, workOut: (missing: Chip[]) => Value[]): Value[] {
  const held = chips.map((chip) => caches.get(chip)?.held[key] as Value | undefined);
  const missing = chips.filter((_, index) => held[index] === undefined);
  const fresh = missing.length > 0 ? workOut(missing) : [];
  let next = 0;
  return chips.map((chip, index) => {
    const value = held[index] === undefined ? fresh[next++] : held[index];
    const cache = caches.get(chip);
    if (cache) cache.held[key] = value;
    cache?.used.add(key);
    return value;
  });
}
