import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { piecesOf, writeSetImages } from '../../../src-main/imagery/datasets/set-images.ts';
import { scratchFolder } from '../../support/data.ts';
import { greyPng } from '../../support/image-writers.ts';
import { sentinelGrd } from '../products/vendors.ts';
import { treeOf } from './tree.ts';

const objects = [{ label: 'ship', box: [0, 0, 2, 1] }];

async function pictureOf(path, more = {}) {
  const folder = scratchFolder();
  const [{ name }] = await writeSetImages({ path, objects, stem: join(folder, 'a'), ...more });
  expect(readdirSync(folder)).toEqual([name]);
  return { name, ...decode(readFileSync(join(folder, name))) };
}

const pngWith = (values) => join(treeOf({ 'b.png': greyPng({ width: 4, height: 1, values }) }), 'b.png');

test('16 bits become 8, by the fourth root of power', async () => {
  const picture = await pictureOf(pngWith(Uint16Array.of(0, 400, 1600, 10_000)));
  expect([picture.name, picture.depth, [...picture.data]]).toEqual(['a.png', 8, [0, 51, 102, 255]]);
});

test('bytes stay as they are, under the extension that loaders expect', async () => {
  const picture = await pictureOf(pngWith(Uint8Array.of(0, 7, 9, 200)), { extension: '.jpg' });
  expect([picture.name, [...picture.data]]).toEqual(['a.jpg', [0, 7, 9, 200]]);
});

test('a product of several files becomes one picture', async () => {
  expect(await pictureOf(treeOf(sentinelGrd()))).toMatchObject({ depth: 8, channels: 1 });
});

test('a scene that is too large is cut between its boxes, and each is in one piece', () => {
  const boxes = [0, 90, 180, 480, 900].map((x) => ({ label: 'ship', box: [x, 10, x + 80, 30] }));
  const pieces = piecesOf({ x: 0, y: 0, width: 1000, height: 50 }, boxes, 10_000);
  expect(pieces.flatMap(({ objects }) => objects)).toEqual(boxes);
  for (const { region, objects } of pieces) {
    expect(region.width * region.height).toBeLessThanOrEqual(10_000);
    expect(objects.every(({ box }) => box[0] >= region.x && box[2] <= region.x + region.width)).toBe(true);
  }
});
