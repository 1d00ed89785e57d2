// A product is one scene, whether it comes as a folder, a zip or a file.
import * as fc from 'fast-check';
import { readdirSync, renameSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { appFolder } from '../../../src-main/home.ts';
import { writeSetImages } from '../../../src-main/imagery/datasets/set-images.ts';
import { planImport } from '../../../src-main/imagery/datasets/plan.ts';
import { listFiles } from '../../../src-main/imagery/datasets/walk.ts';
import { fileFingerprint } from '../../../src-main/imagery/fingerprint.ts';
import { withRaster } from '../../../src-main/imagery/held-open.ts';
import { inspectImage } from '../../../src-main/imagery/inspect.ts';
import { UnreadableImage } from '../../../src-main/imagery/open.ts';
import { stampOf } from '../../../src-main/imagery/stamp.ts';
import { WorkerPool } from '../../../src-main/jobs/worker-pool.ts';
import { scratchFolder } from '../../support/data.ts';
import * as made from './vendors.ts';

const { under, written, zipOf } = made;

const PRODUCTS = {
  'Sentinel-1 GRD': made.sentinelGrd(),
  'Sentinel-1 SLC': made.sentinelSlc(),
  Capella: made.capellaDelivery(),
  ICEYE: made.iceyeDelivery(),
  Umbra: made.umbraDelivery(),
  'RADARSAT-2': made.radarsat(),
  'TerraSAR-X': made.terrasar('SSC', 90),
  'BEAM-DIMAP': made.dimap({ isOnMap: false }),
};

const zipped = (files, options?) => join(written({ 'a.zip': zipOf(files, options) }), 'a.zip');
const inspect = async (path) => ({ ...(await inspectImage(path, [{ x: 3, y: 2 }])), path: undefined });

describe.each(Object.entries(PRODUCTS))('%s', (name, files) => {
  test('is the same in a zip as unpacked', async () => {
    const unpacked = await inspect(written(files));
    expect(await inspect(zipped({ ...under('order/P', files), '__MACOSX/order/P/._a.tif': 'x' }))).toEqual(unpacked);
    expect(await inspect(zipped(files, { deflated: false }))).toEqual(unpacked);
  });

  test('is one image, and its previews are no chips', async () => {
    const folder = written(under('P', files));
    const { items, rejected } = await planImport([folder]);
    // SNAP saves chips in the same way as scenes, so their size decides.
    expect([items, rejected]).toMatchObject([[name === 'BEAM-DIMAP' ? {} : { objects: [] }], []]);
    const globbed = readdirSync(join(folder, 'P')).map((entry) => join(folder, 'P', entry));
    for (const paths of [[folder], globbed])
      expect(await listFiles(paths)).toEqual({ files: [items[0].path], rejected: [] });
  });

  test('is read or refused with any one file cut short or lost', async () => {
    const damage = fc.tuple(fc.constantFrom(...Object.keys(files)), fc.double({ min: -0.3, max: 0.99, noNaN: true }));
    const isReadOrRefused = async ([damaged, share]) => {
      const bytes = Buffer.from(files[damaged]);
      const folder = written({ ...files, [damaged]: bytes.subarray(0, Math.max(share, 0) * bytes.length) });
      if (share < 0) rmSync(join(folder, damaged));
      await inspect(folder).catch((error) => {
        expect(error).toBeInstanceOf(UnreadableImage);
        expect(error.reason).not.toContain('contradict');
      });
    };
    await fc.assert(fc.asyncProperty(damage, isReadOrRefused), { numRuns: 15 });
  });
});

test('class folders keep chips that only look like extras, and chips that have some', async () => {
  const chip = made.tiff([made.ramp()]);
  const folder = written(under('T72', { 'a.tif': chip, 'a_thumb.png': 'x', 'b.tif': chip, 'c_preview.tif': chip }));
  const { items } = await planImport([folder]);
  expect(items.map(({ path, label, objects }) => [relative(folder, path), label, objects])).toEqual(
    ['a.tif', 'b.tif', 'c_preview.tif'].map((name) => [join('T72', name), 'T72', undefined]),
  );
});

describe('a scene is known', () => {
  test('as the same when it is moved, zipped or completed, and not as another of its layout', async () => {
    const partial = made.sentinelGrd();
    delete partial['measurement/s1a-iw-grd-vh-a-002.tiff'];
    const paths = [
      written(made.sentinelGrd()),
      written(partial),
      zipped(under('x.SAFE', made.sentinelGrd())),
      written(made.sentinelGrd(1)),
    ];
    const [fingerprint, ...others] = await Promise.all(paths.map(fileFingerprint));
    expect(others.map((other) => other === fingerprint)).toEqual([true, true, false]);

    const [stamp, moved] = [stampOf(paths[0]), join(scratchFolder(), 'moved')];
    renameSync(paths[0], moved);
    expect([stampOf(paths[0]), stampOf(moved), stampOf(scratchFolder())]).toEqual([undefined, stamp, undefined]);
  });

  test('by its pixels, while a sidecar that arrives later is read at once', async () => {
    const { 'a_METADATA.json': metadata, ...bare } = made.umbraDelivery('a');
    const folder = written(bare);
    const path = join(folder, 'a_GEC.tif');
    const stateOf = async () => [
      await fileFingerprint(path),
      stampOf(path),
      await withRaster({ path }, ({ info }) => info.geometry.depressionDeg),
    ];
    const before = await stateOf();
    written({ 'a_METADATA.json': metadata }, folder);
    expect(await stateOf()).toEqual([before[0], expect.not.stringMatching(`^${before[1]}$`), 42]);
    expect(before[2]).toBeUndefined();
  });
});

test('a copy for a data set takes its sidecars along', async () => {
  const [from, to] = [join(written(made.umbraDelivery('a')), 'a_GEC.tif'), join(scratchFolder(), 'a_GEC-2.tif')];
  const copy = (path) => writeSetImages({ path, objects: [], stem: to.slice(0, -4), keepOriginal: true });
  await copy(from);
  expect(await inspect(to)).toEqual(await inspect(from));
  expect((await copy(written(made.sentinelGrd()))).reason).toContain('several files');
});

test('a cancelled job does not wait for the task that is under way', async () => {
  const [workers, cancel] = [new WorkerPool(1), new AbortController()];
  const reading = Array.fromAsync(workers.map('readInfo', [{ path: zipped(made.sentinelGrd()) }], cancel.signal));
  await setImmediate();
  cancel.abort();
  await expect(reading).rejects.toMatchObject({ name: 'AbortError' });
  await workers.close();
});

describe('a refusal names the cause', () => {
  const safe = made.sentinelGrd();
  const without = (pattern) => Object.fromEntries(Object.entries(safe).filter(([path]) => !pattern.test(path)));
  const altered = (field, value) => {
    const zip = zipOf({ 'a.tif': made.tiff([made.ramp()]) });
    zip.writeUInt32LE(value, zip.lastIndexOf('PK\x01\x02') + { method: 10, checksum: 16, size: 24 }[field]);
    return join(written({ 'a.zip': zip }), 'a.zip');
  };
  test.each([
    ['its image files are missing', () => written(without(/measurement/))],
    ['its s1a-iw-grd-vv-a-001.xml is missing', () => written(without(/annotation/))],
    [
      'its product.xml cannot be read: it is truncated',
      () => written({ ...made.radarsat(), 'product.xml': '<product><a>' }),
    ],
    ['its a_METADATA.json cannot be read', () => written({ ...made.umbraDelivery('a'), 'a_METADATA.json': '{"coll' })],
    [
      'a file outside itself',
      () =>
        written({
          ...made.radarsat(),
          'product.xml': made.radarsat()['product.xml'].replace('>imagery', '>../imagery'),
        }),
    ],
    ['2 images, and not one product: unpack it', () => zipped({ ...under('a', safe), ...under('b', safe) })],
    ['no product that Trihedral reads: unpack it', () => zipped({ 'T72/a.png': 'x' })],
    ['ZIP archive that is truncated', () => join(written({ 'a.zip': zipOf(safe).subarray(0, 3000) }), 'a.zip')],
    ['a.tif fails its checksum', () => altered('checksum', 1)],
    ['too many bytes', () => altered('size', 100)],
    ['another method than Deflate', () => altered('method', 14)],
  ])('%s', async (cause, pathOf) => {
    await expect(inspect(pathOf())).rejects.toThrow(cause);
    expect(readdirSync(join(appFolder('cache'), 'unpacked')).filter((name) => name.length > 64)).toEqual([]);
  });
});
