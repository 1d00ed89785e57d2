import * as fc from 'fast-check';
import { randomLcg } from 'd3-random';
import { beforeAll, describe, expect, test } from 'vitest';
import { overlapOf } from '../../src-preload/shared/boxes.ts';
import { Augmenter, CROP_CELLS, CROP_PX } from '../../src-main/detection/learned/crops.ts';
import { decode } from '../../src-main/detection/learned/decode.ts';
import { OUTPUT, OUTPUT_COUNT, STRIDE_PX } from '../../src-main/detection/learned/layers.ts';
import { lossOf } from '../../src-main/detection/learned/loss.ts';
import { fit } from '../../src-main/detection/learned/fit.ts';
import { initialWeights, momentsOver, outputsFor } from '../../src-main/detection/learned/network.ts';
import { cutPatch, isKnown, planPatches } from '../../src-main/detection/learned/patches.ts';
import { samplingFor, zoomFor } from '../../src-main/detection/learned/sampling.ts';
import { Sites } from '../../src-main/detection/learned/sites.ts';
import { coreInWindow, HALO_PX, tilesOver } from '../../src-main/detection/learned/tiles.ts';
import { readView } from '../../src-main/detection/learned/view.ts';
import { averagePrecision, matched, precisionCurve } from '../../src-main/detection/precision.ts';
import { wholeMask } from '../../src-main/imagery/areas/mask.ts';
import { tf } from '../../src-main/tensor/tensorflow.ts';
import { boxAround, turned } from '../../src-preload/shared/oriented-box.ts';
import type { Box } from '../../src-preload/shared/terms.ts';
import { rasterOf, speckledScene } from './scenes.ts';

const SAME = { x: 1, y: 1 };
const NOTHING = { targets: [], dismissed: [], undecided: [], reviewed: [] };

async function patchesOf(scene, truth, zoom = SAME) {
  const [raster, all] = [rasterOf(scene), { ...NOTHING, ...truth }];
  return Array.fromAsync(planPatches(scene, zoom, all), (tile) => cutPatch(raster, zoom, tile, 'scene', all));
}

test('average precision is that of a case worked by hand', () => {
  const targets: Box[] = [0, 20, 40, 60].map((x) => [x, 0, x + 10, 10]);
  // A hit, its repeat, a hit, one that overlaps by a third, and a hit.
  const found = [0, 1, 20, 45, 60].map((x, rank) => ({ box: [x, 0, x + 10, 10] as Box, score: 1 - rank / 10 }));
  const matches = matched(found.toReversed(), targets);
  expect(matches.map(({ target }) => target)).toEqual([0, null, 1, null, 3]);
  expect(averagePrecision(precisionCurve(matches, 4))).toBeCloseTo((1 + 2 / 3 + 3 / 5) / 4);
});

describe('what the network sees', () => {
  const scene = speckledScene(700, 500, [[300, 200, 340, 220]], { levelAt: (x, y) => 50 + x / 3 + y / 5 });
  const viewOf = (change, scale?) =>
    readView(rasterOf({ ...scene, values: scene.values.map(change) }, { scale }), { x: 0.7, y: 0.9 }, [0, 0, 512, 448]);

  test.each([
    ['at another gain', (value) => value * 1e-6, undefined],
    ['in power', (value) => 3 * value ** 2, 'power'],
    ['in dB', (value) => 20 * Math.log10(value) - 70, 'db'],
  ])('is the same %s', async (_, change, scale) => {
    const [{ codes: plain }, { codes }] = [await viewOf((value) => value), await viewOf(change, scale)];
    expect(codes.filter((code, i) => Math.abs(code - plain[i]) > 1)).toHaveLength(0);
  });

  test('is log 2 on even ground at any zoom, and 0 for nodata and outside', async () => {
    const values = new Float32Array(300 * 200).fill(7).fill(NaN, 300 * 199);
    await fc.assert(
      fc.asyncProperty(fc.double({ min: 0.3, max: 3, noNaN: true }), async (zoom) => {
        const { codes } = await readView(
          rasterOf({ width: 300, height: 200, values }),
          { x: zoom, y: 1 },
          [0, 0, 64, 224],
        );
        expect([new Set(codes.subarray(0, 64 * 199)), new Set(codes.subarray(64 * 199))]).toEqual([
          new Set([28]),
          new Set([0]),
        ]);
      }),
      { numRuns: 10 },
    );
  });

  test('has a target as large at any spacing', () => {
    const at = (x, y) => ({ spacingM: { x, y }, plane: 'ground' as const });
    const sampling = samplingFor([{ geometry: at(0.5, 0.5), boxes: [[0, 0, 58, 20]] }]);
    expect(sampling.spacingM).toBeCloseTo(1);
    expect(zoomFor(sampling, at(0.25, 2))).toEqual({ x: expect.closeTo(0.25), y: expect.closeTo(2) });
    expect(zoomFor(sampling, {})).toEqual({ x: expect.closeTo(0.5), y: expect.closeTo(0.5) });
  });
});

test('every cell has the same outputs in a tile as in the whole scene', async () => {
  const raster = rasterOf(speckledScene(1100, 900, [[500, 400, 560, 420]], { levelAt: (x) => 50 + x / 3 }));
  const [zoom, size, weights] = [{ x: 0.75, y: 0.75 }, { width: 825, height: 675 }, initialWeights(1)];
  const network = {
    weights,
    moments: momentsOver(weights, 1, () => tf.randomUniform([2, 64, 64, 1], 0, 2, 'float32', 1)),
  };
  const [{ window }] = tilesOver(size, { width: 1024, height: 1024 }, HALO_PX);
  const whole = outputsFor(network, await readView(raster, zoom, window));
  let [worst, cells] = [0, 0];
  for (const tile of tilesOver(size, { width: 416, height: 352 }, HALO_PX)) {
    const view = await readView(raster, zoom, tile.window);
    const [outputs, [x0, y0, x1, y1]] = [outputsFor(network, view), coreInWindow(tile)];
    for (let y = y0; y < y1; y += STRIDE_PX) {
      for (let x = x0; x < x1; x += STRIDE_PX, cells++) {
        const at = (column, row, width) => ((row * width) / STRIDE_PX + column) * (OUTPUT_COUNT / STRIDE_PX);
        const inWhole = whole[at(x + tile.window[0], y + tile.window[1], window[2]) + OUTPUT.width];
        worst = Math.max(worst, Math.abs(outputs[at(x, y, view.width) + OUTPUT.width] - inWhole));
      }
    }
  }
  expect([cells * OUTPUT_COUNT, worst < 1e-5]).toEqual([whole.length, true]);
});

describe('training', () => {
  const ship = turned([60, 90, 120, 106], 30);
  const scene = speckledScene(256, 192, [], {
    levelAt: (x, y) =>
      Math.abs((x - 90) * 0.866 + (y - 98) / 2) < 30 && Math.abs((y - 98) * 0.866 - (x - 90) / 2) < 8 ? 5000 : 100,
  });
  const whole = { targets: [{ box: boxAround(ship), corners: ship }], reviewed: wholeMask(scene) };
  let patches;
  beforeAll(async () => void (patches = await patchesOf(scene, whole)));

  test('knows ground only where it is reviewed, dismissed or a target, and reads nothing else', async () => {
    const [patch, ...others] = await patchesOf(speckledScene(1600, 192, []), {
      ...{ targets: whole.targets, dismissed: [[200, 20, 220, 40]], undecided: [[20, 160, 40, 180]] },
      reviewed: [{ top: 150, bottom: 192, edges: [0, 100] }],
    });
    const places = {
      target: [90, 98],
      dismissed: [210, 30],
      reviewed: [70, 170],
      undecided: [30, 170],
      unseen: [200, 120],
    };
    const known = Object.keys(places).filter((name) => isKnown(patch, places[name]));
    expect([known, others]).toEqual([['target', 'dismissed', 'reviewed'], []]);
  });

  test('tells which way a target lies in an upright box', async () => {
    const [{ targets }] = await patchesOf(scene, { ...whole, targets: [{ box: boxAround(ship), corners: null }] });
    expect(targets[0].corners).toEqual(ship.map((corner) => corner.map((value) => expect.closeTo(value, -0.6))));
  });

  test('moves each box with its pixels', () => {
    const [sites, random, image] = [new Sites(patches), randomLcg(0.5), new Float32Array(CROP_PX ** 2)];
    const augmenter = new Augmenter([]);
    for (let crop = 0; crop < 40; crop++) {
      const [{ box }] = augmenter.crop(sites.targets[0], random, image).targets;
      if (box.some((edge) => edge < 0 || edge > CROP_PX)) continue;
      const threshold = 0.6 * Math.max(...image);
      const bright = [...image.keys()].filter((i) => image[i] > threshold);
      expect(
        overlapOf(box, boxAround(bright.map((i) => [(i % CROP_PX) + 0.5, Math.floor(i / CROP_PX) + 0.5]))),
      ).toBeGreaterThan(0.75);
    }
  });

  test('descends to outputs that decode to the target, and leaves unknown ground alone', () => {
    const corners = turned([34, 56, 94, 72], -30);
    const known = Array.from({ length: CROP_CELLS ** 2 }, (_, cell) => cell > 0);
    const crop = { targets: [{ box: boxAround(corners), corners, isOriented: true }], known };
    const outputs = new Float32Array(CROP_CELLS ** 2 * OUTPUT_COUNT);
    for (let step = 0, steps = 600; step < steps; step++)
      lossOf(outputs, [crop]).gradient.forEach((slope, i) => (outputs[i] -= 40 * (1 - step / steps) * slope));
    const [found, ...others] = decode(outputs, CROP_CELLS, [8, 8, CROP_PX, CROP_PX], 0.4);
    expect([others, outputs[OUTPUT.logit], found.score > 0.7]).toEqual([[], 0, true]);
    expect(found.corners).toEqual(corners.map((corner) => corner.map((value) => expect.closeTo(value, -0.3))));
  });

  test('that is resumed gives what an unbroken one does', async () => {
    const checkpoints = [];
    const pause = async (progress) => void checkpoints.push(progress.checkpoint());
    const unbroken = await fit(new Sites(patches), undefined, { budget: { steps: 6 }, seed: 1, pause });
    const resumed = await fit(new Sites(patches), undefined, {
      budget: { steps: 6 },
      seed: 1,
      pause,
      checkpoint: checkpoints[2],
    });
    expect(checkpoints).toHaveLength(9);
    expect(resumed.curves).toEqual(unbroken.curves);
    expect(Buffer.from(resumed.weights[0].buffer).equals(Buffer.from(unbroken.weights[0].buffer))).toBe(true);
  });
});
