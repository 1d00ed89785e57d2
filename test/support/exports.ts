// Reads each export of targets back, with none of the code that wrote it.
import { readFileSync } from 'node:fs';
import { DOMParser } from '@xmldom/xmldom';
import { csvParse } from 'd3';
import { strFromU8, unzipSync } from 'fflate';
import { speckledScene } from '../detection/scenes.ts';
import { capellaTags } from '../imagery/products/vendors.ts';
import { tiffOf } from './tiff-writer.ts';

/** Text that each format could take for markup, a formula, a template or the end of a field. */
export const HOSTILE_CLASS = `=T-72 <b>"&amp;"</b> Т`;
export const HOSTILE_NOTE = `@SUM(1,2); <script>alert(1)</script> ]]> $[name]\n<img src=x> 戦車 🚜`;

/** North up at 0.5 m, with its middle at 15°E 48°N. */
export function locatedScene({ width, height, values }, day = '2026-03-04') {
  const tags = capellaTags({ width, height, spacingM: 0.5, bearingDeg: 0, incidenceDeg: 73 });
  tags[270] = tags[270].replaceAll('2026-03-04', day);
  return tiffOf({ width, height, channels: [Uint16Array.from(values)], tags });
}

export const locatedSpeckle = (width, height, boxes, day = 4) =>
  locatedScene(speckledScene(width, height, boxes, { seed: day }), `2026-03-0${day}`);

const all = (node, name) => [...node.getElementsByTagName(name)];
const strictly = (text, type) =>
  new DOMParser({
    onError: (_, message) => {
      throw new Error(message);
    },
  }).parseFromString(text, type);

export const readCsv = (path) => csvParse(readFileSync(path, 'utf8').slice(1));

export const readGeoJson = (path) =>
  JSON.parse(readFileSync(path, 'utf8')).features.map(({ properties, geometry }) => ({
    ...properties,
    ring: geometry?.coordinates[0],
  }));

export function readKmz(path) {
  const files = unzipSync(readFileSync(path));
  return all(strictly(strFromU8(files['doc.kml']), 'text/xml'), 'Placemark').map((placemark) => {
    const balloon = strictly(`<div>${all(placemark, 'description')[0].textContent}</div>`, 'text/html');
    const data = Object.fromEntries(all(placemark, 'Data').map((one) => [one.getAttribute('name'), one.textContent]));
    const ring = all(placemark, 'LinearRing')[0]?.textContent.split(' ');
    return {
      ...data,
      id: data.targetId,
      ring: ring?.map((point) => point.split(',').map(Number)),
      balloon: balloon.documentElement!.textContent,
      pictures: all(balloon, 'img').map((image) => files[image.getAttribute('src')]),
    };
  });
}

export function readBriefing(path) {
  const page = strictly(readFileSync(path, 'utf8'), 'text/html');
  const cards = all(page, 'article').filter((card) => card.getAttribute('id')?.startsWith('target-'));
  return {
    text: all(page, 'main')[0].textContent.replace(/\s+/g, ' '),
    tags: new Set(all(page, '*').map(({ tagName }) => tagName)),
    addresses: all(page, '*').flatMap((one) => one.getAttribute('src') ?? one.getAttribute('href') ?? []),
    changes: all(page, 'article')
      .filter((card) => !cards.includes(card))
      .map((card) => ({
        text: all(card, 'h4')[0].textContent.replace(/\s+/g, ''),
        pictures: all(card, 'img').map((image) => Buffer.from(image.getAttribute('src').split(',')[1], 'base64')),
      })),
    tables: all(page, 'table').map((table) =>
      all(table, 'tr').map((row) =>
        [...all(row, 'th'), ...all(row, 'td')].map(({ textContent }) => textContent.trim()),
      ),
    ),
    cards: cards.map((card) => {
      const [standing, size, place, note = null] = all(card, 'p').map(({ textContent }) => textContent);
      const outline = all(card, 'polygon')[0]?.getAttribute('points').split(' ').map(Number);
      const [id, heading] = [Number(card.getAttribute('id').slice(7)), all(card, 'bdi')[0].textContent];
      return { id, heading, standing, size, place, note, outline };
    }),
  };
}
