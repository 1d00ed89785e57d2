import { group, max, mean, min, range, sort, sum } from 'd3-array';
import type { Chip } from '../../imagery/chip.ts';
import { withTensors } from '../../tensor/scope.ts';
import { tf, type Tensor2D } from '../../tensor/tensorflow.ts';
import type { Fit, Prediction, Scorer } from '../recogniser.ts';
import { Atoms, fitOf, type Match } from './atoms.ts';
import { fieldsOf, type Field } from './field.ts';
import { warpOf } from '../frame.ts';
import type { RegisteredPart } from './part.ts';
import { prototypesOf } from './prototypes.ts';
import { atomSketches, fieldSketches, SKETCH_SIZE } from './sketch.ts';
import { handicapOf, verdictOf, type Candidate, type Evidence, type Separation } from './verdict.ts';

/** Enough for fast products, and few enough that memory stays flat. */
const BATCH_CHIPS = 128;

/** Classes whose sketches fit within this much of the best are matched in full, and always the best two. */
const SHORTLIST_GAP = 0.3;
const MIN_SHORTLIST = 2;
const MAX_SHORTLIST = 6;

/** Keeps the fit finite where a sketch is matched exactly, and tells near-exact matches apart no further. */
const MAX_SKETCH_SHARE = 0.97;

/** So many of a class's prototypes show how far it stands from another. */
const PROBES = 12;

export class RegisteredScorer implements Scorer {
  readonly #parts: RegisteredPart[];
  readonly #chipCounts: number[];
  /** For each class, [atoms, SKETCH_SIZE]. */
  readonly #sketches: Tensor2D[];
  /** Made when a class is first shortlisted. */
  readonly #atoms = new Map<number, Atoms>();
  readonly #separations = new Map<number, number>();

  constructor(parts: RegisteredPart[]) {
    this.#parts = parts;
    this.#chipCounts = parts.map((part) => sum(part.chipCounts));
    this.#sketches = parts
      .map(atomSketches)
      .map((values) => tf.tensor2d(values, [values.length / SKETCH_SIZE, SKETCH_SIZE]));
  }

  #atomsOf(classIndex: number): Atoms {
    if (!this.#atoms.has(classIndex)) this.#atoms.set(classIndex, new Atoms(this.#parts[classIndex]));
    return this.#atoms.get(classIndex)!;
  }

  #separation(best: number, rival: number): number {
    const key = best * this.#parts.length + rival;
    if (!this.#separations.has(key)) {
      const probes = prototypesOf(this.#parts[best], PROBES).map((prototype) => prototype.field);
      const rivalFit = mean(this.#atomsOf(rival).match(probes), (match) => fitOf(match.explained))!;
      this.#separations.set(key, this.#parts[best].expected.usualFit - rivalFit);
    }
    return this.#separations.get(key)!;
  }

  #candidates({ geometry: { depressionDeg } }: Chip): Candidate[] {
    return this.#parts.map(({ expected, frame }, index) => ({
      ...expected,
      chipCount: this.#chipCounts[index],
      depressionGapDeg: depressionDeg && frame.depressionDeg ? Math.abs(depressionDeg - frame.depressionDeg) : 0,
    }));
  }

  /** For each class, each chip's field and how well the class's sketches fit it. Classes that warp alike share fields. */
  #glance(chips: Chip[]): { fields: Field[]; fits: number[] }[] {
    const glances: { fields: Field[]; fits: number[] }[] = [];
    const alike = group(this.#parts.keys(), (index) =>
      JSON.stringify(warpOf(chips[0].geometry, this.#parts[index].frame)),
    );
    for (const classes of alike.values()) {
      const fields = fieldsOf(chips, this.#parts[classes[0]].frame);
      withTensors(() => {
        const sketches = tf.tensor2d(fieldSketches(fields), [2 * chips.length, SKETCH_SIZE]);
        for (const index of classes) {
          const cosines = sketches.matMul(this.#sketches[index], false, true).reshape([chips.length, -1]).max(1);
          const fits = Array.from(
            cosines.dataSync(),
            (cosine) => fitOf(MAX_SKETCH_SHARE * Math.max(cosine, 0) ** 2) + handicapOf(this.#chipCounts[index]),
          );
          glances[index] = { fields, fits };
        }
      });
    }
    return glances;
  }

  /** For chips that every class warps alike. */
  #evidence(chips: Chip[]): Evidence[][] {
    const glances = this.#glance(chips);
    const shortlists = chips.map((_, chip) => {
      const ranked = sort(glances.keys(), (index) => -glances[index].fits[chip]);
      const bar = glances[ranked[0]].fits[chip] - SHORTLIST_GAP;
      return ranked
        .slice(0, MAX_SHORTLIST)
        .filter((index, rank) => rank < MIN_SHORTLIST || glances[index].fits[chip] >= bar);
    });
    const matches = glances.map(({ fields }, index) => {
      const listed = range(chips.length).filter((chip) => shortlists[chip].includes(index));
      const found = listed.length > 0 ? this.#atomsOf(index).match(listed.map((chip) => fields[chip])) : [];
      return new Map<number, Match>(listed.map((chip, i) => [chip, found[i]]));
    });

    return shortlists.map((shortlist, chip) => {
      const evidence: Evidence[] = [];
      for (const index of shortlist) {
        const match = matches[index].get(chip)!;
        // What lies in a rival's larger window counts as unexplained, or a small window would win by seeing less.
        const rivals = shortlist.filter((other) => glances[other].fields === glances[index].fields);
        const energy = max(rivals, (other) => matches[other].get(chip)!.energy)!;
        const score = fitOf(energy && (match.explained * match.energy) / energy) + handicapOf(this.#chipCounts[index]);
        evidence[index] = { score, match };
      }
      const worst = min(shortlist, (index) => evidence[index].score)!;
      const bar = glances[shortlist.at(-1)!].fits[chip];
      return glances.map(({ fits }, index) => evidence[index] ?? { score: worst - (bar - fits[chip]) });
    });
  }

  predict(chips: Chip[]): Prediction[] {
    const predictions: Prediction[] = [];
    const separation: Separation = (best, rival) => this.#separation(best, rival);
    const frames = [...new Map(this.#parts.map(({ frame }) => [JSON.stringify(frame), frame])).values()];
    const alike = group(chips.keys(), (i) => JSON.stringify(frames.map((frame) => warpOf(chips[i].geometry, frame))));
    for (const indices of alike.values()) {
      for (let first = 0; first < indices.length; first += BATCH_CHIPS) {
        const batch = indices.slice(first, first + BATCH_CHIPS);
        this.#evidence(batch.map((i) => chips[i])).forEach((evidence, i) => {
          predictions[batch[i]] = verdictOf(evidence, this.#candidates(chips[batch[i]]), separation);
        });
      }
    }
    return predictions;
  }

  explain(chip: Chip, classIndex: number): Fit {
    const atoms = this.#atomsOf(classIndex);
    const fields = fieldsOf([chip], this.#parts[classIndex].frame);
    const [match] = atoms.match(fields);
    const samples = new Float32Array(atoms.window.size);
    atoms.window.read(fields[0], match.shift, samples);
    return { window: atoms.window.picture(samples), reconstruction: atoms.window.picture(atoms.reconstruction(match)) };
  }

  dispose(): void {
    tf.dispose(this.#sketches);
    for (const atoms of this.#atoms.values()) atoms.dispose();
  }
}
