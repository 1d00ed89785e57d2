import { range, shuffler } from 'd3-array';
import { randomLcg } from 'd3-random';
import { UserError } from '../../errors.ts';
import { symmetricEigen } from '../../tensor/kernels.ts';
import { withTensors } from '../../tensor/scope.ts';
import { tf, type Tensor2D } from '../../tensor/tensorflow.ts';
import type { ClassModel, TrainingInput } from '../recogniser.ts';
import { frameOf, warpOf, type Frame } from '../../preprocess/frame.ts';
import { leaveOneOutErrors } from './calibration.ts';
import type { DictionarySettings } from './settings.ts';
import { floatsOf, learnAtoms, type CodeStatistics } from './solver.ts';
import { windowsOf } from './window.ts';

export interface DictionaryClass extends ClassModel {
  /** [atoms, pixels], each of unit length. */
  atoms: Float32Array;
  codes: CodeStatistics;
  /** For each of the latest chips, the share of its contrast that the atoms would leave unexplained without it. */
  unexplained: Float32Array;
  frame: Frame;
}

/** Past this many chips the cubic cost of finding their span outweighs what it saves, and time grows linearly. */
const MAX_SPAN = 1000;

/** Directions with less than this share of the strongest one's energy are rounding noise. */
const RANK_TOLERANCE = 1e-6;

/** Enough to set a limit by. More would not make a dictionary surer, and older ones describe older atoms. */
const REMEMBERED_CHIPS = 300;

/** W [rank, n] such that W times `rows` [n, size] is an orthonormal basis of their span, and the rows in that basis. */
function spanOf(rows: Tensor2D): { toBasis: Tensor2D; coordinates: Tensor2D } {
  const { values, vectors } = symmetricEigen(tf.matMul(rows, rows, false, true));
  const energies = values.dataSync();
  const first = energies.findIndex((energy) => energy > RANK_TOLERANCE * energies[energies.length - 1]);
  const lengths = values.slice(first).sqrt();
  const directions = vectors.slice([0, first]);
  return { toBasis: directions.div<Tensor2D>(lengths).transpose(), coordinates: directions.mul(lengths) };
}

/** Earlier statistics with room for more atoms, which the earlier chips did not use. */
function widened(earlier: CodeStatistics | undefined, atomCount: number): CodeStatistics {
  const mean = new Float32Array(atomCount);
  const moment = new Float32Array(atomCount ** 2);
  if (!earlier) return { count: 0, mean, moment };
  const width = earlier.mean.length;
  mean.set(earlier.mean);
  for (let k = 0; k < width; k++) moment.set(earlier.moment.subarray(k * width, (k + 1) * width), k * atomCount);
  return { count: earlier.count, mean, moment };
}

export function learn(input: TrainingInput<DictionaryClass, DictionarySettings>): DictionaryClass {
  const { earlier, settings } = input;
  const pixels = settings.window ** 2;
  const frame = earlier?.frame ?? frameOf(input.chips.map(({ geometry }) => geometry));
  const windows = windowsOf(
    input.chips.map((chip) => ({ chip, warp: warpOf(chip.geometry, frame) })),
    settings,
  );
  const usable = range(input.chips.length).filter((index) => windows.contrasts[index] > 0);
  if (usable.length === 0) {
    if (earlier) return earlier;
    throw new UserError('Every chip of this class is blank at its centre, so there is nothing to learn.');
  }

  // The earlier atoms follow the chips as further rows. They start the dictionary, and random chips fill it up.
  const keptAtoms = earlier?.codes.mean.length ?? 0;
  const drawn = shuffler(randomLcg(input.seed))(range(usable.length)).slice(0, Math.max(settings.atoms - keptAtoms, 0));
  const startRows = [...range(usable.length, usable.length + keptAtoms), ...drawn];

  return withTensors(() => {
    let rows = tf.tensor2d(windows.values, [input.chips.length, pixels]);
    if (usable.length < input.chips.length) rows = rows.gather(usable);
    if (earlier) rows = rows.concat(tf.tensor2d(earlier.atoms, [keptAtoms, pixels]));

    // Every atom is a sum of these rows, so the rounds can run in their span, which is far smaller than the window.
    const span = rows.shape[0] < Math.min(MAX_SPAN, pixels) ? spanOf(rows) : undefined;
    const coordinates = span?.coordinates ?? rows;
    const chips = coordinates.slice(0, usable.length);
    const start = coordinates.gather(startRows);
    const problem = { chips, atoms: start, earlier: widened(earlier?.codes, startRows.length) };
    const solution = learnAtoms(problem, settings, input.onProgress);
    const atoms = tf.tensor2d(solution.atoms, start.shape);

    const basis = tf.matMul<Tensor2D>(spanOf(atoms).toBasis, atoms);
    const inBasis = (some: Tensor2D): Tensor2D => tf.matMul(some, basis, false, true);
    const earlierMoment = tf.tensor2d(problem.earlier.moment, [startRows.length, startRows.length]);
    const errors = leaveOneOutErrors(
      inBasis(chips),
      tf.matMul(tf.matMul(inBasis(start), earlierMoment, true), inBasis(start)),
    );
    const unexplained = usable.map((index, row) => errors[row] / windows.contrasts[index]);
    return {
      atoms: floatsOf(span ? atoms.matMul(span.toBasis).matMul(rows) : atoms),
      codes: { ...solution.statistics },
      unexplained: Float32Array.from([...(earlier?.unexplained ?? []), ...unexplained].slice(-REMEMBERED_CHIPS)),
      frame,
      lossCurve: solution.lossCurve,
    };
  });
}
