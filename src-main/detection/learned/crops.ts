// Augmentation: each crop is turned, mirrored, zoomed and toned anew, and may have a target from elsewhere laid on it.
import { boxAround } from '../../../src-preload/shared/oriented-box.ts';
import type { Box, Corners, Point } from '../../../src-preload/shared/terms.ts';
import { boxArea, centreOf, grown, intersectionOf, overlapOf } from '../../../src-preload/shared/boxes.ts';
import { axesOf, boxAbout, correlationOf, distanceFrom, ellipseOf, type Ellipse } from '../ellipse.ts';
import { cellCentre } from './decode.ts';
import type { Outline, Patch } from './detector.ts';
import { STRIDE_PX } from './layers.ts';
import { isKnown } from './patches.ts';
import type { Site } from './sites.ts';
import { CODES_PER_NEPER } from './view.ts';

export const CROP_PX = 128;
export const CROP_CELLS = CROP_PX / STRIDE_PX;
export const WHOLE_CROP: Box = [0, 0, CROP_PX, CROP_PX];

/** A site lands this far from the crop's middle at most, as a share of its side. */
const MAX_SHIFT = 0.4;

/** With this many targets or fewer, augmentation is at its strongest. With thousands, that would only cost accuracy. */
const FEW_TARGETS = 100;

/** Each is for plenty of targets and for few. The first two are chances, and the rest are natural logarithms. */
const STRENGTHS = {
  freeTurn: [0.2, 0.6],
  paste: [0, 0.6],
  zoom: [0.4, 0.6],
  stretch: [0.15, 0.2],
  gamma: [0.25, 0.4],
  gain: [0.3, 0.5],
};
type Strengths = Record<keyof typeof STRENGTHS, number>;

/** The chance that what is pasted is the site's own target, beside itself as at a mooring or in a car park. */
const ALONGSIDE = 0.25;

/** A pasted target fades out between the ellipse in its box and this many times that. */
const FADED_AT = 1.3;

const AMPLITUDE_OF = Float64Array.from({ length: 256 }, (_, code) => Math.expm1(code / CODES_PER_NEPER));

export interface Crop {
  targets: Outline[];
  /** For each of the network's cells. */
  known: boolean[];
}

/** Takes `from` in a patch to `to` in the crop, and what is about it by the matrix [[a, b], [c, d]]. */
interface Warp {
  from: Point;
  to: Point;
  matrix: [number, number, number, number];
}

function warped({ from, to, matrix: [a, b, c, d] }: Warp, [x, y]: Point): Point {
  return [to[0] + a * (x - from[0]) + b * (y - from[1]), to[1] + c * (x - from[0]) + d * (y - from[1])];
}

function inverseOf({ from, to, matrix: [a, b, c, d] }: Warp): Warp {
  const determinant = a * d - b * c;
  return { from: to, to: from, matrix: [d / determinant, -b / determinant, -c / determinant, a / determinant] };
}

/** The ellipse that touches the sides of a target's upright box, and leans as the target does. */
export function ellipseIn({ box, corners }: Outline): Ellipse {
  const [[x, y], across, down] = [centreOf(box), (box[2] - box[0]) / 2, (box[3] - box[1]) / 2];
  const lean = Math.min(Math.max(correlationOf(ellipseOf(corners)), -0.95), 0.95);
  return { x, y, xx: across ** 2, xy: lean * across * down, yy: down ** 2 };
}

/** A turned upright box would grow, so the box is taken about the turned ellipse. */
function warpedOutline(warp: Warp, target: Outline): Outline {
  const corners = target.corners.map((corner) => warped(warp, corner)) as Corners;
  if (target.isOriented) return { ...target, box: boxAround(corners), corners };
  const [{ x, y, xx, xy, yy }, [a, b, c, d]] = [ellipseIn(target), warp.matrix];
  const reach = (u: number, v: number): number => Math.sqrt(u * u * xx + 2 * u * v * xy + v * v * yy);
  return { ...target, box: boxAbout(warped(warp, [x, y]), reach(a, b), reach(c, d)), corners };
}

/** Takes the nearest pixel for each place in `box`: interpolation would smooth the speckle that a search will meet. */
function copyWarped({ width, height, codes }: Patch, warp: Warp, box: Box, crop: Uint8Array): void {
  const back = inverseOf(warp);
  const [stepX, stepY] = [back.matrix[0], back.matrix[2]];
  for (let row = box[1]; row < box[3]; row++) {
    let [x, y] = warped(back, [box[0] + 0.5, row + 0.5]);
    for (let i = row * CROP_PX + box[0], end = row * CROP_PX + box[2]; i < end; i++, x += stepX, y += stepY)
      crop[i] = x >= 0 && y >= 0 && x < width && y < height ? codes[(y | 0) * width + (x | 0)] : 0;
  }
}

export class Augmenter {
  readonly #targets: Site[];
  readonly #strengths: Strengths;
  readonly #codes = new Uint8Array(CROP_PX ** 2);
  readonly #pasted = new Uint8Array(CROP_PX ** 2);
  readonly #tones = new Float32Array(AMPLITUDE_OF.length);

  /** `targets` are those that may be pasted. */
  constructor(targets: Site[]) {
    const scarcity = Math.min(FEW_TARGETS / targets.length, 1);
    const entries = Object.entries(STRENGTHS).map(([name, [plenty, few]]) => [
      name,
      plenty + scarcity * (few - plenty),
    ]);
    this.#targets = targets;
    this.#strengths = Object.fromEntries(entries) as Strengths;
  }

  /** Fills `image` with a crop about the site, as the network takes it. */
  crop(site: Site, random: () => number, image: Float32Array): Crop {
    const { patch, place } = site;
    const shifted = (): number => CROP_PX * (0.5 + MAX_SHIFT * (2 * random() - 1));
    const warp: Warp = { from: place, to: [shifted(), shifted()], matrix: this.#matrix(random) };
    copyWarped(patch, warp, WHOLE_CROP, this.#codes);
    const back = inverseOf(warp);
    const source = grown(boxAbout(warped(back, centreOf(WHOLE_CROP)), 0, 0), 2 * CROP_PX);
    const targets = patch.targets
      .filter(({ box }) => overlapOf(box, source) > 0)
      .map((target) => warpedOutline(warp, target))
      .filter(({ box }) => overlapOf(box, WHOLE_CROP) > 0);
    if (this.#targets.length > 0 && random() < this.#strengths.paste)
      targets.push(...this.#paste(site, warp, targets, random));

    const [gamma, gain] = [this.#strengths.gamma, this.#strengths.gain].map((most) =>
      Math.exp(most * (2 * random() - 1)),
    );
    const [codes, tones] = [this.#codes, this.#tones];
    for (let code = 0; code < tones.length; code++) tones[code] = Math.log1p(gain * AMPLITUDE_OF[code] ** gamma);
    for (let i = 0; i < codes.length; i++) image[i] = tones[codes[i]];
    const known = Array.from({ length: CROP_CELLS ** 2 }, (_, cell) =>
      isKnown(patch, warped(back, cellCentre(cell, CROP_CELLS))),
    );
    return { targets, known };
  }

  #matrix(random: () => number): Warp['matrix'] {
    const { freeTurn, zoom, stretch } = this.#strengths;
    const angle = (Math.PI / 2) * (random() < freeTurn ? 4 * random() : Math.floor(4 * random()));
    const [size, shape] = [zoom, stretch].map((most) => Math.exp(most * (2 * random() - 1)));
    const [alongX, alongY] = [size * shape * (random() < 0.5 ? -1 : 1), size / shape];
    return [Math.cos(angle) * alongX, -Math.sin(angle) * alongY, Math.sin(angle) * alongX, Math.cos(angle) * alongY];
  }

  /** Returns the target that it has laid on the crop, unless that would have covered another. */
  #paste(site: Site, own: Warp, present: Outline[], random: () => number): Outline[] {
    const isAlongside = site.target !== undefined && random() < ALONGSIDE;
    const { patch, place, target } = isAlongside ? site : this.#targets[Math.floor(random() * this.#targets.length)];
    const anywhere = (): number => CROP_PX * (0.1 + 0.8 * random());
    const warp: Warp = isAlongside
      ? { ...own, to: besides(warpedOutline(own, target!), random) }
      : { from: place, to: [anywhere(), anywhere()], matrix: this.#matrix(random) };
    const outline = warpedOutline(warp, target!);
    const ellipse = ellipseIn(outline);
    const isCovered = ({ box }: Outline): boolean =>
      isAlongside ? distanceFrom(ellipse, ...centreOf(box)) < 2 : overlapOf(box, outline.box) > 0.02;
    const faded = boxAbout([ellipse.x, ellipse.y], FADED_AT * Math.sqrt(ellipse.xx), FADED_AT * Math.sqrt(ellipse.yy));
    const box = intersectionOf(faded.map(Math.round) as Box, WHOLE_CROP);
    if (boxArea(box) === 0 || present.some(isCovered)) return [];

    copyWarped(patch, warp, box, this.#pasted);
    for (let y = box[1]; y < box[3]; y++) {
      for (let x = box[0], i = y * CROP_PX + x; x < box[2]; x++, i++) {
        const opacity = Math.min((FADED_AT - Math.sqrt(distanceFrom(ellipse, x + 0.5, y + 0.5))) / (FADED_AT - 1), 1);
        if (opacity > 0) this.#codes[i] += opacity * Math.max(this.#pasted[i] - this.#codes[i], 0);
      }
    }
    return [outline];
  }
}

/** The middle of a like target that lies abeam of this one, from touching it to half its width away. */
function besides(target: Outline, random: () => number): Point {
  const ellipse = ellipseIn(target);
  const { major, minor, angleRad } = axesOf(ellipse);
  const [along, abeam] = [major * (random() - 0.5), minor * (1.8 + random()) * (random() < 0.5 ? -1 : 1)];
  const [cos, sin] = [Math.cos(angleRad), Math.sin(angleRad)];
  return [ellipse.x + along * cos - abeam * sin, ellipse.y + along * sin + abeam * cos];
}
