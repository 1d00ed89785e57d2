// What experiments keep between runs. Each thing is kept under a digest of all that it was made from.
import { deflateSync, inflateSync } from 'node:zlib';
import type { Settings } from '../../../src-preload/shared/terms.ts';
import { digest } from '../../digest.ts';
import type { Chip } from '../../imagery/chip.ts';
import { pixelsHash } from '../../imagery/fingerprint.ts';
import { programDigest, RELEASE } from '../../program.ts';
import { methodNamed } from '../../recognition/methods.ts';
import type { SharedData } from '../../recognition/recogniser.ts';
import { scatteringMap } from '../../scattering/map.ts';
import { EXTRACTOR_VERSION } from '../../scattering/version.ts';
import type { TargetClass } from './data-sets.ts';
import { kept } from './kept.ts';
import type { Trial } from './trials.ts';

export interface Training {
  method: string;
  settings: Settings;
  seed: number;
  classes: Chip[][];
}

export interface Shelf {
  read(key: string): unknown;
  write(key: string, value: unknown): void;
  /** Goes on from the last checkpoint under this key, if there is one. */
  train(key: string, training: Training): Promise<SharedData>;
}

export interface KeptShared {
  shared: SharedData;
  /** It was trained before the latest change to the program's code. */
  isOlder: boolean;
}

const chipDigests = new WeakMap<Chip[], string>();

function digestOfChips(chips: Chip[]): string {
  const describe = (chip: Chip): string => pixelsHash(chip) + JSON.stringify([chip.geometry, chip.radar]);
  return kept(chipDigests, chips, () => digest(...chips.map(describe)));
}

const keyOf = (...parts: unknown[]): string => digest(JSON.stringify(parts));

export class Archive {
  readonly #shelf: Shelf;
  readonly #isFresh: boolean;
  readonly #program = programDigest();
  readonly #trained = new Map<string, KeptShared>();
  /** How many trials were read instead of run. */
  reusedTrials = 0;

  /** A fresh archive reads no result and no shared data of an earlier run. */
  constructor(shelf: Shelf, isFresh = false) {
    this.#shelf = shelf;
    this.#isFresh = isFresh;
  }

  /** `what` names the protocol, the method, its settings and the seed. Any change to the program voids a trial. */
  async trial(what: object, sets: TargetClass[][], run: () => Promise<Trial>): Promise<Trial> {
    const data = sets.map((set) => set.map(({ name, train, test }) => [name, ...[train, test].map(digestOfChips)]));
    const key = keyOf('trial', this.#program, what, data);
    const earlier = this.#earlier<Trial>(key);
    if (earlier) this.reusedTrials++;
    return earlier ?? this.#keep(key, await run());
  }

  /** Shared data may have taken hours, so it serves a whole release, and whatever settings only come after it. */
  async shared(training: Training): Promise<KeptShared> {
    const { method, settings, seed, classes } = training;
    const bearing = methodNamed(method).sharedSettings?.(settings) ?? settings;
    const key = keyOf(
      'shared',
      RELEASE,
      method,
      methodNamed(method).revision,
      bearing,
      seed,
      classes.map(digestOfChips),
    );
    if (!this.#trained.has(key)) {
      const { shared, program } =
        this.#earlier<{ shared: SharedData; program: string }>(key) ??
        this.#keep(key, { shared: await this.#shelf.train(keyOf(key), training), program: this.#program });
      this.#trained.set(key, { shared, isOlder: program !== this.#program });
    }
    return this.#trained.get(key)!;
  }

  /** Lets go of the shared data in memory, and so of whatever a method keeps with it. */
  releaseShared(): void {
    this.#trained.clear();
  }

  /** Gives each chip a map that is fitted when one is first asked for. Maps are mostly blank, so they stay deflated. */
  attachMaps(chips: Chip[]): void {
    const key = keyOf('maps', RELEASE, EXTRACTOR_VERSION, digestOfChips(chips));
    const fit = (chip: Chip): Uint8Array => deflateSync(scatteringMap(chip), { level: 1 });
    let maps: Uint8Array[] | undefined;
    chips.forEach((chip, index) => {
      const get = (): Float32Array => {
        maps ??= (this.#shelf.read(key) as Uint8Array[] | undefined) ?? this.#keep(key, chips.map(fit));
        return new Float32Array(new Uint8Array(inflateSync(maps[index])).buffer);
      };
      Object.defineProperty(chip, 'scatteringMap', { get });
    });
  }

  #earlier<Value>(key: string): Value | undefined {
    return this.#isFresh ? undefined : (this.#shelf.read(key) as Value | undefined);
  }

  #keep<Value>(key: string, value: Value): Value {
    this.#shelf.write(key, value);
    return value;
  }
}
