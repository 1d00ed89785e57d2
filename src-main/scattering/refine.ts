// Fits a few centres to a field together, by Levenberg-Marquardt.
import { MAX_LENGTH, type Aperture, type Centre, type Field } from './model.ts';
import { ALPHA, LINE, NormalEquations, PLAIN, POINT, type Attribute } from './normal-equations.ts';

export interface Problem {
  /** What the centres are to explain. It is not changed. */
  field: Field;
  aperture: Aperture;
  /** Whether points may depend on aspect. */
  fitsFade: boolean;
  /** A centre's α is fitted if its squared amplitude is above this. */
  alphaPower: number;
  /** The fit stops when a step promises less energy than this. */
  tolerance: number;
}

export interface Fitted {
  centres: Centre[];
  /** How much of the field's energy they explain. */
  gain: number;
}

/** A point's strength may change by up to e to this power between the middle of the aperture and its edge. */
const MAX_FADE = 3;

/** No canonical shape has an α outside ±1. The margin lets an estimate scatter about those values. */
const MAX_ALPHA = 1.5;

const FIRST_DAMPING = 0.003;

function limitsOf({ field, aperture }: Problem): Record<Attribute, [number, number]> {
  const { width } = aperture.cross;
  return {
    real: [-Infinity, Infinity],
    imaginary: [-Infinity, Infinity],
    row: [-0.5, field.rows - 0.5],
    column: [-0.5, field.columns - 0.5],
    // Anything shorter than a resolution cell is a point.
    length: [Math.min(1 / width, MAX_LENGTH), MAX_LENGTH],
    // A line that flashes outside the aperture shows only its ends, which are points.
    flash: [-width / 2, width / 2],
    fade: [(-2 * MAX_FADE) / width, (2 * MAX_FADE) / width],
    alpha: [-MAX_ALPHA, MAX_ALPHA],
  };
}

let current = new NormalEquations();
let trial = new NormalEquations();

export function refine(problem: Problem, start: Centre[], maxSteps: number): Fitted {
  const { field, aperture } = problem;
  const limits = limitsOf(problem);
  const unknowns = start.map(({ length, real, imaginary }) => {
    const shape = length > 0 ? LINE : problem.fitsFade ? POINT : PLAIN;
    return real ** 2 + imaginary ** 2 > problem.alphaPower ? [...shape, ALPHA] : shape;
  });
  let centres = start;
  let damping = FIRST_DAMPING;
  current.build(field, aperture, centres, unknowns);
  const held: boolean[] = [];
  for (let count = 0; count < maxSteps; count++) {
    for (let i = 0, p = 0; i < centres.length; i++) {
      for (const { name } of unknowns[i]) {
        held[p] = centres[i][name] === limits[name][current.gradient[p] > 0 ? 1 : 0];
        p++;
      }
    }
    const step = current.solve(damping, held);
    let promised = 0;
    for (let p = 0; p < current.size; p++) promised += step[p] * current.gradient[p];
    if (!(promised > problem.tolerance)) break;

    let p = 0;
    const moved = centres.map((centre, i) => {
      const next = { ...centre };
      for (const { name } of unknowns[i]) {
        next[name] = Math.min(Math.max(centre[name] + step[p++], limits[name][0]), limits[name][1]);
      }
      return next;
    });
    if (trial.build(field, aperture, moved, unknowns).gain > current.gain) {
      [centres, current, trial] = [moved, trial, current];
      damping /= 3;
    } else {
      damping = Math.max(10 * damping, 0.3);
    }
  }
  return { centres, gain: current.gain };
}
