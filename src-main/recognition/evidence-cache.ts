// What a scorer works out about a chip, kept so that the next model works out only what is new.
import type { Chip } from '../imagery/chip.ts';

/** By key, with the one that was used last at the end. The values are small, and survive CBOR. */
export type Evidence = [key: string, value: unknown][];

/** The latest values that a model has no use for may serve the live model, or the next. Older ones fall away. */
const MAX_UNUSED = 8;

const caches = new WeakMap<Chip, { held: Map<string, unknown>; used: Set<string>; hasGrown: boolean }>();

/** From now on `remembered` keeps its values for this chip. `earlier` must be from the same method, revision and settings. */
export function keepEvidence(chip: Chip, earlier: Evidence = []): void {
  caches.set(chip, { held: new Map(earlier), used: new Set(), hasGrown: false });
}

/** What is worth storing of a chip's evidence. Nothing if none has been added since `keepEvidence`. */
export function grownEvidence(chip: Chip): Evidence | undefined {
  const cache = caches.get(chip);
  if (!cache?.hasGrown) return undefined;
  const unused = [...cache.held.keys()].filter((key) => !cache.used.has(key));
  return [...unused.slice(-MAX_UNUSED), ...cache.used].map((key) => [key, cache.held.get(key)]);
}

/**
 * A value for each chip, worked out only for those that lack it. `key` names all that the value depends on, beside the
 * chip and the method's revision and settings: a class by its `id`, for one.
 */
export function remembered<Value>(chips: Chip[], key: string, workOut: (missing: Chip[]) => Value[]): Value[] {
  const isHeld = chips.map((chip) => caches.get(chip)?.held.has(key));
  const missing = chips.filter((_, index) => !isHeld[index]);
  const fresh = missing.length > 0 ? workOut(missing) : [];
  let next = 0;
  return chips.map((chip, index) => {
    const cache = caches.get(chip);
    const value = isHeld[index] ? (cache!.held.get(key) as Value) : fresh[next++];
    if (cache) {
      cache.held.set(key, value);
      cache.used.add(key);
      cache.hasGrown ||= !isHeld[index];
    }
    return value;
  });
}
