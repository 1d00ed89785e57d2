// How well each class fits a chip: first by sketches, and then in full for the few that come near the best.
import { group, max, mean, min, range, sort } from 'd3-array';
import type { Chip } from '../../imagery/chip.ts';
import { withTensors } from '../../tensor/scope.ts';
import { warpOf } from '../../preprocess/frame.ts';
import { fitOf, type Atoms } from './atoms.ts';
import { fieldsOf, type Field } from './field.ts';
import type { RegisteredPart } from './part.ts';
import { prototypesOf } from './prototypes.ts';
import { fieldSketches } from './sketch.ts';
import { handicapOf, type Candidate, type Evidence } from './verdict.ts';

/** Classes whose sketches fit within this much of the best are matched in full, and always the best two. */
const SHORTLIST_GAP = 0.3;
const MIN_SHORTLIST = 2;
const MAX_SHORTLIST = 6;

/** So many of a class's prototypes show how far it stands from another. */
const PROBES = 12;

/** A class, ready to be scored. */
export interface Learned extends Candidate {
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
export function evidenceOf(chips: Chip[], classes: Learned[], evened: boolean): Evidence<Learned>[][] {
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
export function separationOf({ part, separations }: Learned, rival: Learned): number {
  if (!separations.has(rival)) {
    const probes = prototypesOf(part, PROBES).map(({ field }) => field);
    const rivalFit = mean(rival.atoms.match(probes), ({ explained }) => fitOf(explained))!;
    separations.set(rival, part.expected.usualFit - rivalFit);
  }
  return separations.get(rival)!;
}
