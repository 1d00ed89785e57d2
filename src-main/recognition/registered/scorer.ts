import { group, max, maxIndex, mean, min, range, sort } from 'd3-array';
import type { Chip } from '../../imagery/chip.ts';
import { withTensors } from '../../tensor/scope.ts';
import { warpOf } from '../frame.ts';
import type { Fit, Prediction, Scorer } from '../recogniser.ts';
import { Atoms, fitOf } from './atoms.ts';
import { fieldsOf, type Field } from './field.ts';
import { isUneven } from './ground.ts';
import { levelsOf } from './levels.ts';
import { chipCountOf, type RegisteredPart } from './part.ts';
import { prototypesOf } from './prototypes.ts';
import { fieldSketches } from './sketch.ts';
import { handicapOf, predictionOf, verdictOf, type Candidate, type Evidence } from './verdict.ts';

/** Enough for fast products, and few enough that memory stays flat. */
const BATCH_CHIPS = 256;

/** Classes whose sketches fit within this much of the best are matched in full, and always the best two. */
const SHORTLIST_GAP = 0.3;
const MIN_SHORTLIST = 2;
const MAX_SHORTLIST = 6;

/** So many of a class's prototypes show how far it stands from another. */
const PROBES = 12;

interface Learned extends Candidate {
  part: RegisteredPart;
  atoms: Atoms;
  /** By rival. Each is measured when it is first needed. */
  separations: Map<Learned, number>;
}

/** A class's first look at some chips: each one's field in its frame, and how well its sketches fit that. */
interface Glance {
  learned: Learned;
  fields: Field[];
  scores: number[];
}

/** Classes that warp the chips alike share their fields. */
function glancesAt(chips: Chip[], classes: Learned[], evened: boolean): Glance[] {
  const alike = group(classes, ({ part }) => JSON.stringify(warpOf(chips[0].geometry, part.frame)));
  return [...alike.values()].flatMap((sharing) => {
    const fields = fieldsOf(chips, sharing[0].part.frame, { evened });
    return withTensors(() => {
      const sketches = fieldSketches(fields);
      return sharing.map((learned) => {
        const cosines = sketches.matMul(learned.atoms.sketches, false, true).max(1).dataSync();
        const scoreOf = (cosine: number): number => fitOf(Math.max(cosine, 0) ** 2) + handicapOf(learned.chipCount);
        return { learned, fields, scores: Array.from(cosines, scoreOf) };
      });
    });
  });
}

/** [chips, classes]. Only a chip's shortlist is matched in full. The others keep their distance behind it. */
function evidenceOf(chips: Chip[], classes: Learned[], evened: boolean): Evidence<Learned>[][] {
  const glances = glancesAt(chips, classes, evened);
  const shortlists = chips.map((_, chip) => {
    const ranked = sort(glances, ({ scores }) => -scores[chip]).slice(0, MAX_SHORTLIST);
    const bar = ranked[0].scores[chip] - SHORTLIST_GAP;
    return ranked.filter(({ scores }, rank) => rank < MIN_SHORTLIST || scores[chip] >= bar);
  });
  const matches = new Map(
    glances.map((glance) => {
      const listed = range(chips.length).filter((chip) => shortlists[chip].includes(glance));
      const found = glance.learned.atoms.match(listed.map((chip) => glance.fields[chip]));
      return [glance, new Map(listed.map((chip, i) => [chip, found[i]]))];
    }),
  );

  return shortlists.map((shortlist, chip) => {
    const found = shortlist.map((glance) => ({ ...glance, match: matches.get(glance)!.get(chip)! }));
    const listed = found.map(({ learned, fields, match }) => {
      // What lies in a rival's larger window counts as unexplained, or a small window would win by seeing less.
      const energy = max(found, (rival) => (rival.fields === fields ? rival.match.energy : 0))!;
      const fit = fitOf(energy && (match.explained * match.energy) / energy);
      return { candidate: learned, score: fit + handicapOf(learned.chipCount), match };
    });
    const gain = min(listed, ({ score }) => score)! - shortlist.at(-1)!.scores[chip];
    const others = glances.filter((glance) => !shortlist.includes(glance));
    return [...listed, ...others.map(({ learned, scores }) => ({ candidate: learned, score: scores[chip] + gain }))];
  });
}

/** How far below its own usual fit a class's prototypes are fitted by a rival. Near 0 for twin classes. */
function separationOf({ part, separations }: Learned, rival: Learned): number {
  if (!separations.has(rival)) {
    const probes = prototypesOf(part, PROBES).map(({ field }) => field);
    const rivalFit = mean(rival.atoms.match(probes), ({ explained }) => fitOf(explained))!;
    separations.set(rival, part.expected.usualFit - rivalFit);
  }
  return separations.get(rival)!;
}

export class RegisteredScorer implements Scorer {
  readonly #classes: Learned[];

  constructor(parts: RegisteredPart[]) {
    this.#classes = parts.map((part, index) => ({
      index,
      part,
      expected: part.expected,
      chipCount: chipCountOf(part),
      depressionDeg: part.frame.depressionDeg,
      atoms: new Atoms(part),
      separations: new Map(),
    }));
  }

  /** Fits are comparable only at about one resolution, so the classes at each octave reach a verdict of their own. */
  #judge(chips: Chip[], evened: boolean): Prediction[] {
    const octaveOf = ({ part }: Learned): number =>
      Math.round(Math.log2(warpOf(chips[0].geometry, part.frame).crossRange));
    const panels = [...group(this.#classes, octaveOf).values()].map((classes) => evidenceOf(chips, classes, evened));
    return chips.map(({ geometry }, chip) =>
      predictionOf(panels.map((evidence) => verdictOf(evidence[chip], geometry, separationOf))),
    );
  }

  /** For chips that every class warps alike. An unknown one on uneven ground is evened out and judged again. */
  #predictAlike(chips: Chip[]): Prediction[] {
    const predictions = this.#judge(chips, false);
    const doubtful = range(chips.length).filter((i) => {
      const { known, best } = predictions[i];
      return known < 0 && isUneven(levelsOf(chips[i], warpOf(chips[i].geometry, this.#classes[best].part.frame)));
    });
    if (doubtful.length === 0) return predictions;
    this.#judge(
      doubtful.map((i) => chips[i]),
      true,
    ).forEach((second, i) => {
      if (second.known > predictions[doubtful[i]].known) predictions[doubtful[i]] = second;
    });
    return predictions;
  }

  predict(chips: Chip[]): Prediction[] {
    const predictions: Prediction[] = [];
    const frames = [...new Map(this.#classes.map(({ part: { frame } }) => [JSON.stringify(frame), frame])).values()];
    const alike = group(chips.keys(), (i) => JSON.stringify(frames.map((frame) => warpOf(chips[i].geometry, frame))));
    for (const indices of alike.values()) {
      for (let first = 0; first < indices.length; first += BATCH_CHIPS) {
        const batch = indices.slice(first, first + BATCH_CHIPS);
        this.#predictAlike(batch.map((i) => chips[i])).forEach((prediction, i) => (predictions[batch[i]] = prediction));
      }
    }
    return predictions;
  }

  explain(chip: Chip, classIndex: number): Fit {
    const { atoms, part } = this.#classes[classIndex];
    const looks = isUneven(levelsOf(chip, warpOf(chip.geometry, part.frame))) ? [false, true] : [false];
    const fields = looks.flatMap((evened) => fieldsOf([chip], part.frame, { evened }));
    const matches = atoms.match(fields);
    const best = maxIndex(matches, ({ explained }) => explained);
    const match = matches[best];
    const samples = new Float32Array(atoms.window.size);
    atoms.window.read(fields[best], match.shift, samples);
    return { window: atoms.window.picture(samples), reconstruction: atoms.window.picture(atoms.reconstruction(match)) };
  }

  dispose(): void {
    for (const { atoms } of this.#classes) atoms[Symbol.dispose]();
  }
}
