// The list for Google Earth: KML 2.2, with a folder for each scene and a picture in each target's balloon.
import { basename } from 'node:path';
import { XMLBuilder } from 'fast-xml-parser';
import { html } from 'hono/html';
import type { HtmlEscapedString } from 'hono/utils/html';
import { utcMinute } from '../../../src-preload/shared/words.ts';
import { ringOf } from '../../imagery/annotations/geojson.ts';
import { encode } from 'fast-png';
import type { Markup } from '../../page.ts';
import { mapInTurns } from '../turns.ts';
import type { ListedTarget } from './list.ts';
import {
  colourOf,
  headingOf,
  modelOf,
  placeOf,
  sizeAndOriginOf,
  standingOf,
  targetPictures,
  timeOf,
  type Report,
} from './report.ts';
import { fieldsOf } from './table.ts';

const MARKER_PX = 32;

/** Characters that no XML document may hold. */
const NOT_XML = /(?![\t\n\r])[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu;

const builder = new XMLBuilder({ ignoreAttributes: false });
const xmlOf = (elements: object): string => builder.build(elements).replace(NOT_XML, ' ');

/** A white disc or ring, which a style tints. Without an icon of its own, a reader would fetch one. */
function markerOf(innerRadius: number): Uint8Array {
  const data = new Uint8Array(2 * MARKER_PX ** 2).fill(255);
  for (let at = 0; at < MARKER_PX ** 2; at++) {
    const radius = Math.hypot((at % MARKER_PX) - 15.5, Math.floor(at / MARKER_PX) - 15.5);
    data[2 * at + 1] = 255 * Math.max(0, Math.min(1, 14 - radius, radius - innerRadius));
  }
  return encode({ width: MARKER_PX, height: MARKER_PX, channels: 2, data });
}

/** A description is HTML, in which `$[…]` is a template. */
const descriptionOf = (markup: Markup): string =>
  (markup as HtmlEscapedString).toString().replaceAll('$', '&#36;').replace(/^ +/gm, '');

const styleIdOf = ({ classId, row }: ListedTarget): string => `class-${classId ?? 0}-${row.status ?? 'none'}`;

function styleOf({ project }: Report, target: ListedTarget): object {
  // KML orders a colour as opacity, blue, green, red.
  const color = colourOf(project, target.classId).replace(/#(..)(..)(..)/, 'ff$3$2$1');
  const href = `files/${target.row.status === 'confirmed' ? 'disc' : 'ring'}.png`;
  return {
    '@_id': styleIdOf(target),
    IconStyle: { color, scale: 0.5, Icon: { href } },
    LabelStyle: { scale: 0.7 },
    LineStyle: { color, width: 2 },
    PolyStyle: { fill: 0 },
    // The usual balloon would take the name for HTML, and offer directions.
    BalloonStyle: { text: '$[description]' },
  };
}

function placemarkOf(report: Report, model: string, target: ListedTarget, picture?: string): object {
  const { row, footprint } = target;
  const name = `#${row.id} ${headingOf(row)}${row.status === 'predicted' ? '?' : ''}`;
  const lines = [standingOf(row), sizeAndOriginOf(target), placeOf(row), timeOf(row.time)];
  const balloon = html`<h3>${name}</h3>
    ${picture && html`<img src="${picture}" width="240" />`}
    <p>${lines.map((line) => html`${line}<br />`)}</p>
    ${row.note?.split('\n').map((line) => html`<i>${line}</i><br />`)}
    <p>Analyst: ${report.analyst}<br />Model: ${model}</p>`;
  const fields = Object.entries(fieldsOf(row, report.analyst)).filter(([, value]) => value !== null);
  const ring = footprint.length > 0 && ringOf(footprint).join(' ');
  return {
    '@_id': `target-${row.id}`,
    name,
    description: descriptionOf(balloon),
    TimeStamp: row.time === null ? undefined : { when: row.time },
    styleUrl: `#${styleIdOf(target)}`,
    // GDAL has an `id` of its own for a placemark.
    ExtendedData: { Data: fields.map(([field, value]) => ({ '@_name': field === 'id' ? 'targetId' : field, value })) },
    MultiGeometry: ring
      ? {
          Point: { coordinates: `${row.lon},${row.lat}` },
          Polygon: { outerBoundaryIs: { LinearRing: { coordinates: ring } } },
        }
      : undefined,
  };
}

export async function kmzOfTargets(report: Report): Promise<Uint8Array> {
  const { project, scenes, title, summary, selection, analyst, preparedAt } = report;
  const [pictures, model] = [await targetPictures(report), modelOf(project)];
  const fileOf = (id: number): string | undefined => (pictures.has(id) ? `files/${id}.jpg` : undefined);
  const styled = new Map(scenes.flatMap(({ targets }) => targets.map((target) => [styleIdOf(target), target])));
  const about = [
    summary,
    selection && `Listed: ${selection}`,
    `Prepared by ${analyst}, ${utcMinute(preparedAt)}. Model: ${model}.`,
    'A disc is a confirmed class. A ring with a question mark is a prediction.',
  ].filter(Boolean);
  const head = xmlOf({
    name: title,
    description: descriptionOf(html`${about.map((line) => html`<p>${line}</p>`)}`),
    Style: [...styled.values()].map((target) => styleOf(report, target)),
  });
  const folders = await Array.fromAsync(scenes, async ({ scene, targets }) => {
    const placemarks = await mapInTurns(targets, (target) =>
      xmlOf({ Placemark: placemarkOf(report, model, target, fileOf(target.row.id)) }),
    );
    return `<Folder>${xmlOf({ name: `${timeOf(scene.time)}, ${basename(scene.path)}` })}${placemarks.join('')}</Folder>`;
  });
  const files: Record<string, Uint8Array> = { 'files/disc.png': markerOf(-1), 'files/ring.png': markerOf(8) };
  for (const [id, { jpeg }] of pictures) files[fileOf(id)!] = jpeg;
  return report.engines.workers.run('packKmz', { contents: [head, ...folders], files });
}
