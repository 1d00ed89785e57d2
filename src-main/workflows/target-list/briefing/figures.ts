// The briefing's pictures: imagery as JPEG, under marks in SVG that stay sharp in print.
import { html } from 'hono/html';
import { ASSUMED_GEOMETRY } from '../../../../src-preload/shared/constants.ts';
import { scaleBarOf } from '../../../../src-preload/shared/distances.ts';
import { angleOf } from '../../../../src-preload/shared/geometry.ts';
import { boxAround } from '../../../../src-preload/shared/oriented-box.ts';
import { outlineOf } from '../../../../src-preload/shared/target-list.ts';
import type { Box, Corners, Point } from '../../../../src-preload/shared/terms.ts';
import type { Picture } from '../../../imagery/display/pictures.ts';
import type { RasterInfo, Region } from '../../../imagery/raster.ts';
import type { Markup } from '../../../page.ts';

/** The width of a scene's figure, in the units of its marks. A page prints it at about 1.4 to a point. */
const WIDTH = 760;

/** The most height that leaves room for the heading and the counts on the first page. */
const MAX_HEIGHT = 540;

/** A strip of imagery still has room for the arrows and the scale bar. */
const MIN_HEIGHT = 160;

/** A target is never drawn smaller, however large the scene. */
const MIN_MARK = 7;

/** Clear ground about the outermost targets, for their labels. */
const MARGIN = 40;
const MAX_ZOOM = 2;

const LABEL = { height: 13, digit: 6.2, padding: 5 };

export interface Mark {
  outline: Corners;
  colour: string;
  isConfirmed: boolean;
}

const short = (value: number): number => Number(value.toFixed(1));

const addressOf = ({ jpeg }: Picture): string => `data:image/jpeg;base64,${Buffer.from(jpeg).toString('base64')}`;

function outlineMarkup({ outline, colour, isConfirmed }: Mark): Markup {
  const points = outline.flat().map(short).join(' ');
  return html`<polygon class="halo" points="${points}" /><polygon
      class="${isConfirmed ? 'solid' : 'dashed'}"
      points="${points}"
      stroke="${colour}"
    />`;
}

/** One target, or the ground where it was. */
export function chipFigure(picture: Picture | undefined, alt: string, mark?: Mark): Markup {
  if (!picture) return html`<div class="chip"></div>`;
  const { x, y, width, height } = picture.region;
  return html`<div class="chip">
    <img src="${addressOf(picture)}" alt="${alt}" />
    ${mark && html`<svg viewBox="${x} ${y} ${width} ${height}" aria-hidden="true">${outlineMarkup(mark)}</svg>`}
  </div>`;
}

/** What a figure shows: the ground about its targets, in the figure's shape as far as the scene reaches. */
export function regionFor(
  scene: Pick<RasterInfo, 'width' | 'height'>,
  targets: { box: Box; corners: Corners | null }[],
): Region {
  const whole = { x: 0, y: 0, width: scene.width, height: scene.height };
  if (targets.length === 0) return whole;
  const [x0, y0, x1, y1] = boxAround(targets.flatMap(outlineOf));
  const scale = Math.min((WIDTH - 2 * MARGIN) / (x1 - x0), (MAX_HEIGHT - 2 * MARGIN) / (y1 - y0), MAX_ZOOM);
  const along = (middle: number, side: number, extent: number): [start: number, length: number] => {
    const length = Math.min(Math.ceil(side / scale), extent);
    return [Math.round(Math.min(Math.max(middle - length / 2, 0), extent - length)), length];
  };
  const [[x, width], [y, height]] = [
    along((x0 + x1) / 2, WIDTH, scene.width),
    along((y0 + y1) / 2, MAX_HEIGHT, scene.height),
  ];
  return { x, y, width, height };
}

/** Each id goes above its target, or else below. One with no room is left out, and never hides another. */
function labelsOf(marks: (Mark & { id: number })[], height: number): Markup[] {
  const placed: Box[] = [];
  const isFree = ([x0, y0, x1, y1]: Box): boolean =>
    y0 >= 0 && y1 <= height && placed.every((box) => box[0] >= x1 || box[2] <= x0 || box[1] >= y1 || box[3] <= y0);
  return marks.flatMap(({ id, outline, colour }) => {
    const [x0, y0, x1, y1] = boxAround(outline);
    const width = String(id).length * LABEL.digit + LABEL.padding;
    const left = Math.min(Math.max((x0 + x1 - width) / 2, 0), WIDTH - width);
    const box = [y0 - LABEL.height - 2, y1 + 2]
      .map((top): Box => [left, top, left + width, top + LABEL.height])
      .find(isFree);
    if (!box) return [];
    placed.push(box);
    return html`<a href="#target-${id}" class="label" transform="translate(${short(box[0])} ${short(box[1])})">
      <rect width="${short(width)}" height="${LABEL.height}" rx="2" fill="${colour}" />
      <text x="${short(width / 2)}" y="10">${id}</text>
    </a>`;
  });
}

function arrow(x: number, angleDeg: number, caption: string): Markup {
  return html`<g transform="translate(${x} 30)">
    <path class="arrow" transform="rotate(${short(angleDeg)})" d="M0 15V-15M-5 -7L0 -15L5 -7" />
    <text y="32">${caption}</text>
  </g>`;
}

export interface SceneFigure {
  picture: Picture;
  info: RasterInfo;
  northDeg?: number;
  marks: (Mark & { id: number })[];
  /** The centres of targets that were there in the pass before. */
  departed: Point[];
}

export function sceneFigure({ picture, info: { geometry, origins }, northDeg, marks, departed }: SceneFigure): Markup {
  const { region } = picture;
  const scale = Math.min(WIDTH / region.width, MAX_HEIGHT / region.height);
  const height = Math.max(short(scale * region.height), MIN_HEIGHT);
  const [left, top] = [(WIDTH - scale * region.width) / 2, (height - scale * region.height) / 2];
  const toFigure = ([x, y]: Point): Point => [left + scale * (x - region.x), top + scale * (y - region.y)];
  const drawn = marks.map((mark) => {
    const outline = mark.outline.map(toFigure);
    const [x0, y0, x1, y1] = boxAround(outline);
    const [middle, growth] = [[(x0 + x1) / 2, (y0 + y1) / 2], Math.max(1, MIN_MARK / Math.max(x1 - x0, y1 - y0))];
    const grown = outline.map((point) => point.map((value, axis) => middle[axis] + growth * (value - middle[axis])));
    return { ...mark, outline: grown as Corners };
  });
  const bar = scaleBarOf(1 / scale, 150, geometry);
  const arrows: [number, string][] = [
    ...(northDeg === undefined ? [] : [[northDeg, 'North'] as [number, string]]),
    [angleOf(geometry.rangeDirection ?? ASSUMED_GEOMETRY.rangeDirection), origins.rangeDirection ? 'Range' : 'Range?'],
  ];
  return html`<svg class="scene" viewBox="0 0 ${WIDTH} ${height}" role="group" aria-label="The scene and its targets">
    <image
      href="${addressOf(picture)}"
      x="${short(left)}"
      y="${short(top)}"
      width="${short(scale * region.width)}"
      height="${short(scale * region.height)}"
    />
    <g class="key" transform="translate(${WIDTH - 10 - 52 * arrows.length} 10)">
      <rect width="${52 * arrows.length}" height="70" rx="4" />
      ${arrows.map(([angleDeg, caption], index) => arrow(26 + 52 * index, angleDeg, caption))}
    </g>
    <g class="key" transform="translate(10 ${height - 44})">
      <rect width="${short(Math.max(bar.px, 6 * bar.text.length) + 20)}" height="34" rx="4" />
      <text class="start" x="10" y="15">${bar.text}</text>
      <path class="arrow" d="M10 21v5h${short(bar.px)}v-5" />
    </g>
    ${departed.map(toFigure).map(([x, y]) => html`<path class="departed" d="M${short(x - 5)} ${short(y - 5)}l10 10m0 -10l-10 10" />`)}
    ${drawn.map(outlineMarkup)} ${labelsOf(drawn, height)}
  </svg>`;
}
