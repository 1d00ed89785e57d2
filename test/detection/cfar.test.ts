import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { minSpreadOf } from '../../src-main/detection/cfar/hits.ts';
import { linkedGroups } from '../../src-main/detection/cfar/groups.ts';
import { joinSeams, searchTile, tilesOf } from '../../src-main/detection/cfar/tiles.ts';
import { openRaster } from '../../src-main/imagery/open.ts';
import { simulate, SIMULATED_GEOMETRY } from '../../src-main/scattering/simulator/simulate.ts';
import { VEHICLES } from '../../src-main/scattering/simulator/vehicles.ts';
import { DetectionSettings } from '../../src-preload/shared/terms.ts';
import { npyOf, saved } from '../imagery/formats/samples.ts';
import { matches, speckledScene } from './scenes.ts';
import { seaScene } from './terrain.ts';

function fileOf({ width, height, values, imaginary }) {
  if (!imaginary)
    return saved(npyOf({ 1: '|u1', 2: '<u2', 4: '<f4' }[values.BYTES_PER_ELEMENT], [height, width], values));
  const pairs = new Float32Array(2 * values.length).map((_, i) => (i % 2 ? imaginary : values)[i >> 1]);
  return saved(npyOf('<c8', [height, width], pairs));
}

async function search(scene, { scale = undefined, geometry = {}, tileSize = undefined, ...given } = {}) {
  const raster = await openRaster(fileOf(scene), { geometry: { scale, ...geometry } });
  const [settings, minSpread] = [DetectionSettings.parse(given), await minSpreadOf(raster)];
  const tiles = tilesOf(raster.info, tileSize);
  const detections = [];
  let heldOver = [];
  for (const tile of tiles) {
    let findings = await searchTile(raster, tile, settings, minSpread);
    detections.push(...findings.detections);
    heldOver = heldOver.concat(findings.heldOver);
    if (tile.x + tile.width < scene.width) continue;
    findings = joinSeams(raster, heldOver, tile.y + tile.height, settings);
    detections.push(...findings.detections);
    heldOver = findings.heldOver;
  }
  await raster.close();
  return detections.sort((a, b) => a.box[1] - b.box[1] || a.box[0] - b.box[0] || a.strength - b.strength);
}

function expectExactly(boxes, detections) {
  expect(detections).toHaveLength(boxes.length);
  expect(
    matches(
      boxes.map((box) => ({ box })),
      detections,
      0.6,
    ),
  ).toHaveLength(boxes.length);
}

const TARGETS = [
  [50, 60, 80, 74],
  [250, 240, 264, 290],
  [400, 100, 412, 112],
];
const mapped = (scene, change) => ({ ...scene, values: scene.values.map(change) });

test('the result is the same for any size of tile', async () => {
  // Seams lie at multiples of 128, and the boxes gather about them.
  const nearSeam = fc
    .tuple(fc.integer({ min: 1, max: 4 }), fc.integer({ min: -40, max: 8 }))
    .map(([n, by]) => 128 * n + by);
  const length = fc.oneof(fc.integer({ min: 4, max: 40 }), fc.integer({ min: 4, max: 150 }));
  const box = fc
    .tuple(nearSeam, nearSeam, length, length)
    .map(([x, y, w, h]) => [x, y, Math.min(x + w, 600), Math.min(y + h, 600)]);
  const side = fc.integer({ min: 600, max: 700 });
  let count = 0;
  await fc.assert(
    fc.asyncProperty(side, side, fc.array(box, { minLength: 6, maxLength: 12 }), async (width, height, boxes) => {
      const scene = speckledScene(width, height, boxes, { levelAt: (x, y) => 100 + x / 4 + y / 7 });
      const whole = await search(scene, { sensitivity: 9 });
      count += whole.length;
      for (const tileSize of [
        { width: 128, height: 128 },
        { width: 256, height: 384 },
      ]) {
        expect(await search(scene, { sensitivity: 9, tileSize })).toEqual(whole);
      }
    }),
    { numRuns: 8 },
  );
  expect(count).toBeGreaterThan(24);
});

test('the same values give the same result in any type that holds them', async () => {
  // A dark picture, in which the least spread decides what is found.
  const { values, ...size } = speckledScene(500, 400, TARGETS);
  const counts = values.map((value, i) => Math.min(Math.round(value / (i < 500 * 200 ? 100 : 10)), 255));
  const [bytes, ...wider] = await Promise.all(
    [Uint8Array, Uint16Array, Float32Array].map((Type) => search({ ...size, values: Type.from(counts) })),
  );
  expect(bytes.map(({ box }) => box[1] > 200)).toEqual([true]);
  expect(wider).toEqual([bytes, bytes]);
});

test('speckle alone raises no alarm, at any level, nor does the edge of a bright field', async () => {
  expect(await search(speckledScene(1000, 1000, [], { levelAt: (x, y) => (x + y / 2 > 700 ? 3000 : 1 + y) }))).toEqual(
    [],
  );
});

describe('the same targets are found', () => {
  const scene = speckledScene(500, 400, TARGETS);
  test.each([
    ['in amplitude', scene, undefined],
    ['in tiny calibrated values', mapped(scene, (value) => value * 1e-7), undefined],
    ['in power', mapped(scene, (value) => value ** 2), 'power'],
    ['in power that is not declared', mapped(scene, (value) => value ** 2), undefined],
    ['in dB', mapped(scene, (value) => 20 * Math.log10(value) - 60), 'db'],
    ['in dB that is not declared', mapped(scene, (value) => 20 * Math.log10(value)), undefined],
    [
      'in a clipped 8-bit picture',
      { ...scene, values: Uint8Array.from(scene.values, (value) => Math.min(value / 4, 255)) },
      undefined,
    ],
    [
      'in an 8-bit quarter-power picture',
      { ...scene, values: Uint8Array.from(scene.values, (value) => Math.min(6 * value ** 0.5, 255)) },
      undefined,
    ],
    [
      'in an 8-bit logarithmic picture',
      {
        ...scene,
        values: Uint8Array.from(scene.values, (value) => Math.min(Math.max(90 * Math.log10(value) - 70, 0), 255)),
      },
      undefined,
    ],
    [
      'in complex samples',
      {
        ...mapped(scene, (value, i) => value * Math.cos(i)),
        imaginary: scene.values.map((value, i) => value * Math.sin(i)),
      },
      undefined,
    ],
    ['beside nodata', mapped(scene, (value, i) => ((i % 500) + i / 500 > 600 ? NaN : value)), undefined],
    ['among scattered nodata', mapped(scene, (value, i) => (i % 13 === 0 ? NaN : value)), undefined],
    [
      'beside zeros that are not declared as nodata',
      mapped(scene, (value, i) => ((i % 500) + i / 500 > 600 ? 0 : value)),
      undefined,
    ],
  ])('%s', async (_, variant, scale) => expectExactly(TARGETS, await search(variant, { scale })));
});

test('a large ship is one object, and does not hide its fainter neighbours', async () => {
  const boxes = [
    [100, 200, 420, 250, 60],
    [200, 270, 220, 284],
    [300, 170, 316, 184],
  ];
  expectExactly(boxes, await search(speckledScene(560, 480, boxes)));
});

test('a part that stands apart joins its body, and two like ships side by side stay two', async () => {
  const [body, barrel] = [
    [60, 60, 120, 90],
    [130, 70, 150, 78],
  ];
  const ships = [
    [250, 200, 330, 216],
    [250, 226, 330, 242],
  ];
  expectExactly([[60, 60, 150, 90], ...ships], await search(speckledScene(500, 400, [body, barrel, ...ships])));
});

test('a target on a small bright field is boxed without the field', async () => {
  const levelAt = (x, y) => (Math.abs(x - 250) < 44 && Math.abs(y - 200) < 44 ? 100 : 5);
  const boxes = [[260, 180, 284, 194, 4]];
  expectExactly(boxes, await search(speckledScene(500, 400, boxes, { levelAt })));
});

test('a larger least size gathers glints that lie further apart', async () => {
  const glints = [
    [200, 150, 210, 160],
    [228, 170, 238, 180],
    [200, 190, 210, 200],
  ];
  const scene = speckledScene(500, 400, glints);
  expectExactly(glints, await search(scene));
  expectExactly([[200, 150, 238, 200]], await search(scene, { minSizePx: 40 }));
});

test('targets that the edges and a corner cut off are found', async () => {
  const boxes = [
    [0, 100, 14, 124],
    [200, 0, 230, 12],
    [488, 200, 501, 230],
    [250, 387, 280, 401],
    [0, 0, 20, 16],
  ];
  expectExactly(boxes, await search(speckledScene(501, 401, boxes)));
});

test.each([
  ['on spiky sea', { shape: 0.5, contrastDb: 20 }],
  ['off a coast with a town', { coast: true, contrastDb: 18 }],
  ['in a logarithmic picture', { contrastDb: 13 }, (value) => 100 * Math.log10(value)],
])('ships are found %s, with no false alarm', async (_, kind, stored = (value) => value) => {
  const scene = seaScene({ ...kind, squares: 5 });
  const detections = await search(mapped(scene, stored));
  expect(scene.objects.length).toBeGreaterThan(10);
  expect(detections).toHaveLength(scene.objects.length);
  expect(matches(scene.objects, detections, 0.3)).toHaveLength(scene.objects.length);
});

test('targets on a background of pure zeros have a finite strength', async () => {
  const scene = mapped(
    speckledScene(
      500,
      400,
      TARGETS.map((box) => [...box, -1]),
    ),
    (value) => (value < 0 ? 0.5 : 0),
  );
  const detections = await search(scene);
  expectExactly(TARGETS, detections);
  expect(detections.every(({ strength }) => Number.isFinite(strength))).toBe(true);
});

test('the settings limit size and contrast', async () => {
  const faint = [120, 300, 150, 320, 1.7];
  const scene = speckledScene(500, 400, [...TARGETS, faint]);
  expectExactly([TARGETS[0]], await search(speckledScene(500, 400, TARGETS), { minSizePx: 20, maxSizePx: 40 }));
  expectExactly([...TARGETS, faint], await search(scene, { sensitivity: 8 }));
  expectExactly(TARGETS, await search(scene, { sensitivity: 2 }));
});

test.each([
  [1, 1],
  [1, 300],
  [300, 1],
  [3, 3],
])('a scene of %i by %i pixels holds nothing', async (width, height) => {
  expect(await search(speckledScene(width, height, []))).toEqual([]);
});

test('groups are those that comparing every pair of points gives', async () => {
  const cells = fc.uniqueArray(fc.nat(30 * 30 - 1), { maxLength: 80, size: 'max' });
  await fc.assert(
    fc.property(cells, fc.integer({ min: 1, max: 4 }), (indices, reach) => {
      const points = indices.sort((a, b) => a - b).map((index) => ({ x: index % 30, y: Math.floor(index / 30) }));
      const near = (a, b) => Math.abs(a.x - b.x) <= reach && Math.abs(a.y - b.y) <= reach;
      const groups = linkedGroups(points, reach);
      expect(groups.flat()).toHaveLength(points.length);
      for (const group of groups) {
        const reached = new Set([group[0]]);
        for (const point of reached) for (const other of points) if (near(point, other)) reached.add(other);
        expect(reached).toEqual(new Set(group));
      }
    }),
  );
});

describe('in metres', () => {
  const at = (x, y = x, more = {}) => ({ geometry: { spacingM: { x, y }, plane: 'ground', ...more } });

  test('a ship is as long whichever way it heads, also in oblong slant pixels', async () => {
    // At 60° of depression, a slant row of 0.5 m covers 1 m of ground.
    for (const headingDeg of [0, 30, 90, 135]) {
      const [cos, sin] = [Math.cos, Math.sin].map((f) => f((headingDeg * Math.PI) / 180));
      const levelAt = (x, y) => {
        const [east, south] = [(x - 250) / 2, y - 200];
        return Math.abs(east * sin - south * cos) < 40 && Math.abs(east * cos + south * sin) < 10 ? 1500 : 100;
      };
      const scene = speckledScene(500, 400, [], { levelAt });
      for (const given of [at(0.5, 1), at(0.5, 0.5, { plane: 'slant', depressionDeg: 60 })]) {
        const [ship, ...others] = await search(scene, given);
        expect([others.length, Math.abs(ship.lengthM - 80) < 6, Math.abs(ship.widthM - 20) < 6]).toEqual([
          0,
          true,
          true,
        ]);
      }
    }
  });

  test('limits hold along each axis', async () => {
    const [wide, tall] = [
      [100, 100, 140, 120],
      [300, 200, 320, 240],
    ];
    const scene = speckledScene(500, 400, [wide, tall]);
    expectExactly([tall], await search(scene, { ...at(0.5, 1), minSizeM: 30 }));
    expectExactly([wide], await search(scene, { ...at(0.5, 1), maxSizeM: 30 }));
  });
});

describe('simulated vehicles', () => {
  const parked = (count, columns, pitchPx, headingOf) =>
    Array.from({ length: count }, (_, i) => ({
      ...{ x: 90 + (i % columns) * pitchPx, y: 100 + Math.floor(i / columns) * pitchPx },
      ...{ vehicle: VEHICLES[i % VEHICLES.length], headingDeg: headingOf(i) },
    }));
  const searched = async (placements, width, height) => {
    const detections = await search(simulate({ width, height, placements, seed: 0.3 }), {
      geometry: SIMULATED_GEOMETRY,
    });
    const objects = placements.map(({ x, y, headingDeg }) => ({ box: [x - 12, y - 12, x + 12, y + 12], headingDeg }));
    return { detections, found: matches(objects, detections) };
  };

  test.each([
    ['in a car park', 5, () => 40],
    ['in a row', 20, () => 3],
  ])('that stand 8 m apart %s come one by one', async (_, columns, headingOf) => {
    const { detections, found } = await searched(parked(20, columns, 40, headingOf), 150 + 40 * columns, 320);
    expect([detections.length, found.length]).toEqual([20, 20]);
  });

  test('have their headings', async () => {
    const { found } = await searched(
      parked(4, 4, 100, (i) => 25 + 42 * i),
      480,
      200,
    );
    expect(found.map(({ object, detection }) => Math.abs(detection.headingDeg - object.headingDeg) < 10)).toEqual(
      Array(4).fill(true),
    );
  });
});
