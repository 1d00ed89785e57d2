// Invented vehicles. Each is a few boxes and a row of wheels, from which its scattering centres follow.
import { range } from 'd3-array';
import { randomLcg, randomUniform } from 'd3-random';

/** In metres, with x forward of the vehicle's middle. Every block stands on its centre line. */
export interface Block {
  x: number;
  length: number;
  width: number;
  top: number;
}

export interface Reflector {
  x: number;
  /** To the right. */
  y: number;
  height: number;
  /** Over that of a pixel of grass. */
  amplitude: number;
  /** The bearing from the nose, in radians, from which it is seen best, and how far off that it falls to 1/e. */
  facing: number;
  lobe: number;
  /** A wall meets the deck or the ground in a dihedral of this length, which flashes broadside. 0 for a point. */
  length: number;
}

export interface Vehicle {
  name: string;
  blocks: Block[];
  reflectors: Reflector[];
}

const { PI } = Math;

/** Hatches, handles and stowage, to each square metre of a block's top. */
const FITTINGS_PER_M2 = 5;

function reflectorsOf({ x, length, width, top }: Block, between: (low: number, high: number) => number): Reflector[] {
  const walls = range(4).map((side) => {
    const facing = (side * PI) / 2;
    const place = { x: x + (Math.cos(facing) * length) / 2, y: (Math.sin(facing) * width) / 2 };
    const span = side % 2 === 0 ? width : length;
    return { ...place, height: top / 2, amplitude: 35 * span, facing, lobe: Infinity, length: span };
  });
  const corners = range(4).map((corner) => {
    const facing = ((corner + 0.5) * PI) / 2;
    const place = { x: x + (Math.sign(Math.cos(facing)) * length) / 2, y: (Math.sign(Math.sin(facing)) * width) / 2 };
    return { ...place, height: top / 2, amplitude: between(9, 18), facing, lobe: 1, length: 0 };
  });
  // Fittings come in mirrored pairs, as most of a vehicle does.
  const fittings = range(Math.ceil((FITTINGS_PER_M2 * length * width) / 2)).flatMap(() => {
    const [forward, right] = [between(-length, length) / 2, between(0, width) / 2];
    const [amplitude, facing, lobe] = [2 + 9 * between(0, 1) ** 4, between(-PI, PI), between(0.7, 2.2)];
    const common = { x: x + forward, height: top, amplitude, lobe, length: 0 };
    return [-1, 1].map((side) => ({ ...common, y: side * right, facing: side * facing }));
  });
  return [...walls, ...corners, ...fittings];
}

export function vehicle(
  name: string,
  seed: number,
  axles: number[],
  boxes: [x: number, length: number, width: number, top: number][],
): Vehicle {
  const uniform = randomUniform.source(randomLcg(seed));
  const blocks = boxes.map(([x, length, width, top]) => ({ x, length, width, top }));
  const wheels = axles.flatMap((x) =>
    [-1, 1].map((side) => ({
      x,
      y: (side * blocks[0].width) / 2,
      height: 0.4,
      amplitude: 10,
      facing: (side * PI) / 2,
      lobe: 1.1,
      length: 0,
    })),
  );
  const reflectors = [
    ...wheels,
    ...blocks.flatMap((block) => reflectorsOf(block, (low, high) => uniform(low, high)())),
  ];
  return { name, blocks, reflectors };
}

export const VEHICLES = [
  // A tank: hull, turret and gun.
  vehicle('Bastion', 1, range(-2.5, 3, 1), [
    [0, 6.6, 3.4, 1.4],
    [-0.3, 2.6, 2.4, 2.3],
    [3, 3.6, 0.25, 2],
  ]),
  // A lorry: load bed and cab.
  vehicle(
    'Dray',
    2,
    [-2.6, -1.4, 2.6],
    [
      [-1.1, 5.2, 2.4, 1.3],
      [2.8, 1.8, 2.3, 2.7],
    ],
  ),
  // A scout car.
  vehicle(
    'Plover',
    3,
    [-1.4, 1.4],
    [
      [0, 4.4, 2.1, 1.5],
      [0.2, 1.1, 1.1, 2.1],
    ],
  ),
  // A troop carrier.
  vehicle(
    'Porter',
    4,
    [-2.4, -1.1, 0.9, 2.2],
    [
      [0, 7, 2.8, 2],
      [1.6, 1.2, 1.2, 2.5],
    ],
  ),
  // A radar vehicle: chassis, shelter and a broad aerial.
  vehicle(
    'Sentry',
    5,
    [-1.9, -0.6, 1.9],
    [
      [0, 5.6, 2.6, 1.2],
      [1, 2.2, 2.4, 2.6],
      [-2.1, 0.6, 4.6, 3.4],
    ],
  ),
];
