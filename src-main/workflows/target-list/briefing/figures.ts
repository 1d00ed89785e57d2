// The briefing's pictures: imagery as JPEG, under marks in SVG that stay sharp in print.
import { html } from 'hono/html';
import { ASSUMED_GEOMETRY } from '../../../../src-preload/shared/constants.ts';
import { scaleBarOf } from '../../../../src-preload/shared/distances.ts';
import { angleOf } from '../../../../src-preload/shared/geometry.ts';
import type { Point } from '../../../../src-preload/shared/terms.ts';
import type { Picture } from '../../../imagery/display/pictures.ts';
import type { RasterInfo, Region } from '../../../imagery/raster.ts';
import type { Markup } from '../../../page.ts';
import { WIDTH, type Layout, type Mark } from './layout.ts';

/** The scale and the arrows have a strip under the imagery, where they hide no target. */
const STRIP = 34;

const short = (value: number): number => Number(value.toFixed(1));

const addressOf = ({ jpeg }: Picture): string => `data:image/jpeg;base64,${Buffer.from(jpeg).toString('base64')}`;

function outlineMarkup({ outline, colour, isConfirmed }: Mark): Markup {
  const points = outline.flat().map(short).join(' ');
  return html`<polygon class="halo" points="${points}" />
    <polygon class="${isConfirmed ? 'solid' : 'dashed'}" points="${points}" stroke="${colour}" />`;
}

/** One target, or the ground where it was. */
export function chipFigure(picture: Picture | undefined, alt: string, mark?: Mark, caption?: string): Markup {
  if (!picture) return html`<div class="chip"></div>`;
  const { x, y, width, height } = picture.region;
  return html`<div class="chip">
    <img src="${addressOf(picture)}" alt="${alt}" />
    ${mark && html`<svg viewBox="${x} ${y} ${width} ${height}" aria-hidden="true">${outlineMarkup(mark)}</svg>`}
    ${caption && html`<span aria-hidden="true">${caption}</span>`}
  </div>`;
}

function labelMarkup({ id, label, labelBox, colour }: Layout['marks'][number]): Markup | undefined {
  if (!labelBox) return undefined;
  const [x0, y0, x1, y1] = labelBox.map(short);
  return html`<a href="#target-${id}" class="label" transform="translate(${x0} ${y0})">
    <rect width="${short(x1 - x0)}" height="${short(y1 - y0)}" rx="2" fill="${colour}" />
    <text x="${short((x1 - x0) / 2)}" y="10">${label}</text>
  </a>`;
}

function arrow(x: number, angleDeg: number, caption: string): Markup {
  return html`<g transform="translate(${x} ${STRIP / 2})">
    <path transform="rotate(${short(angleDeg)})" d="M0 12V-12M-4 -5L0 -12L4 -5" />
    <text x="18" y="4">${caption}</text>
  </g>`;
}

export interface SceneFigure {
  layout: Layout;
  picture: Picture;
  info: RasterInfo;
  northDeg?: number;
  /** Where the targets of the pass before stood, that have left. */
  departed: Point[];
  closeUps: { name: string; region: Region }[];
}

export function sceneFigure({ layout, picture, info, northDeg, departed, closeUps }: SceneFigure): Markup {
  const { scale, toFigure, marks } = layout;
  const placeOf = ({ x, y, width, height }: Region): number[] =>
    [...toFigure([x, y]), scale * width, scale * height].map(short);
  const [x, y, width, height] = placeOf(picture.region);
  const bar = scaleBarOf(1 / scale, 160, info.geometry);
  const rangeDeg = angleOf(info.geometry.rangeDirection ?? ASSUMED_GEOMETRY.rangeDirection);
  const frames = closeUps.map(({ name, region }) => {
    const [left, top, across, down] = placeOf(region);
    return html`<g class="frame" transform="translate(${left} ${top})">
      <rect width="${across}" height="${down}" /><text x="3" y="12">${name}</text>
    </g>`;
  });
  return html`<svg
    class="scene"
    viewBox="0 0 ${WIDTH} ${short(layout.height + STRIP)}"
    role="group"
    aria-label="The scene and its targets"
  >
    <image href="${addressOf(picture)}" x="${x}" y="${y}" width="${width}" height="${height}" />
    ${departed.map(toFigure).map(([x, y]) => html`<path class="gone" d="M${short(x - 5)} ${short(y - 5)}l10 10m0 -10l-10 10" />`)}
    ${frames} ${marks.map(outlineMarkup)} ${marks.map(labelMarkup)}
    <g class="strip" transform="translate(0 ${short(layout.height)})">
      <rect width="${WIDTH}" height="${STRIP + 1}" />
      <path d="M14 14v6h${short(bar.px)}v-6" />
      <text x="${short(bar.px + 22)}" y="21">${bar.text}</text>
      ${northDeg !== undefined && arrow(WIDTH - 210, northDeg, 'North')}
      ${arrow(WIDTH - 125, rangeDeg, info.origins.rangeDirection ? 'Range direction' : 'Range (assumed)')}
    </g>
  </svg>`;
}
