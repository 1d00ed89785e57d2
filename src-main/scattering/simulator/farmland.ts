// Scenes with clutter: vehicles among sheds, huts, pylons and trees, which are as bright and as compact as they are.
import { range, shuffler } from 'd3-array';
import { randomLcg, randomUniform } from 'd3-random';
import { boxAround, turned } from '../../../src-preload/shared/oriented-box.ts';
import type { Box, Corners } from '../../../src-preload/shared/terms.ts';
import { KNOWN_TYPES } from './demo-layout.ts';
import { SIMULATED_GEOMETRY, type Placement, type Stage } from './simulate.ts';
import { vehicle } from './vehicles.ts';

/** In pixels. Each place holds one thing or none, but for the last row, which is a car park. */
const GRID = { columns: 8, rows: 6, pitch: 72, margin: 32 };
const PARKED = { count: 6, pitchM: 8 };
const COUNTS = { vehicles: 10, structures: 12, trees: 12 };

const STRUCTURES = [
  vehicle('Shed', 6, [], [[0, 8, 6.5, 3]]),
  vehicle('Hut', 7, [], [[0, 3.6, 3.6, 2.6]]),
  vehicle(
    'Pylon',
    8,
    [],
    [
      [0, 1.8, 1.8, 4],
      [0, 0.5, 6, 4.5],
    ],
  ),
];

/** Amplitudes, where grass is 1. A crown's shadow is as long as it is wide. */
const TREE = { crown: 5, shadow: 0.25, radiusPx: [9, 17] };

const SPACING_M = SIMULATED_GEOMETRY.spacingM.x;

export interface Farmland extends Stage {
  /** The vehicles, each with the rectangle that its hull stands on. */
  targets: { label: string; box: Box; corners: Corners }[];
}

export function footprintOf({ vehicle: { blocks }, x, y, headingDeg }: Placement): Corners {
  // A gun is too thin to count.
  const hull = blocks.filter(({ width }) => width > 1);
  const edges = boxAround(
    hull.flatMap((block) =>
      [-1, 1].map((side) => [(side * block.width) / 2, -block.x + (side * block.length) / 2] as [number, number]),
    ),
  );
  return turned(edges.map((edge, index) => [x, y][index % 2] + edge / SPACING_M) as Box, headingDeg);
}

/** `seed` is from 0 to 1. */
export function farmland(seed: number): Farmland {
  const random = randomLcg(seed);
  const uniform = (low: number, high: number): number => randomUniform.source(random)(low, high)();
  const [width, height] = [GRID.columns, GRID.rows + 1].map((places) => places * GRID.pitch + 2 * GRID.margin);
  const middleOf = (index: number): number => GRID.margin + (index + 0.5) * GRID.pitch + uniform(-12, 12);
  const places = shuffler(random)(range(GRID.columns * GRID.rows)).map((place) => ({
    x: middleOf(place % GRID.columns),
    y: middleOf(Math.floor(place / GRID.columns)),
    headingDeg: uniform(0, 360),
  }));
  const park = { x: uniform(60, width / 2), y: middleOf(GRID.rows), headingDeg: uniform(-50, 50) };
  const parked = range(PARKED.count).map((index) => ({ ...park, x: park.x + (index * PARKED.pitchM) / SPACING_M }));
  const [vehicles, structures] = [
    [...places.splice(0, COUNTS.vehicles), ...parked].map((place, i) => ({
      ...place,
      vehicle: KNOWN_TYPES[i % KNOWN_TYPES.length],
    })),
    places.splice(0, COUNTS.structures).map((place, i) => ({ ...place, vehicle: STRUCTURES[i % STRUCTURES.length] })),
  ];
  const trees = places
    .splice(0, COUNTS.trees)
    .map(({ x, y }) => ({ x, y, radius: uniform(TREE.radiusPx[0], TREE.radiusPx[1]) }));
  const fields = range(4).map(() => uniform(0.75, 1.3));
  const [hedgeX, hedgeY] = [uniform(0, width), uniform(0, height)];

  const ground = (x: number, y: number): number => {
    for (const tree of trees) {
      if (Math.abs(x - tree.x) > tree.radius) continue;
      if (Math.hypot(x - tree.x, y - tree.y) < tree.radius) return TREE.crown;
      if (y < tree.y && Math.hypot(x - tree.x, (y - tree.y) / 2.5) < tree.radius) return TREE.shadow;
    }
    return fields[Number(x < hedgeX) + 2 * Number(y < hedgeY)];
  };
  const targets = vehicles.map((placement) => {
    const corners = footprintOf(placement);
    return { label: placement.vehicle.name, corners, box: boxAround(corners).map(Math.round) as Box };
  });
  return { width, height, placements: [...vehicles, ...structures], ground, seed: Math.sqrt(seed), targets };
}
