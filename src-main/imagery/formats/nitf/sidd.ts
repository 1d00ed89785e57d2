// SIDD's description of a detected image on a map grid (NGA.STND.0025).
import type { Geometry, RangeDirection } from '../../../../src-preload/shared/terms.ts';
import {
  dot,
  geodeticOf,
  groundSpacingM,
  isOnEarth,
  type Locate,
  minus,
  scaled,
  sum,
  unit,
  type Vector,
  wrappedDeg,
} from '../../geolocation/earth.ts';
import type { Description } from '../stored-image.ts';
import type { Element } from './xml.ts';

const ARC_SECONDS_PER_DEGREE = 3600;

/** Range counts as running along an axis of the image within about 20 degrees. */
const MAX_SKEW_TANGENT = 0.36;

/** A plane within about 2 degrees of the line of sight is the slant plane. */
const MIN_SLANT_COSINE = 0.9994;

/** A pixel's offsets from the reference point, down and across, in the grid's own units. */
function offsetsIn(grid: Element, x: number, y: number): [number, number] {
  const along = (axis: string, edge: number): number =>
    (edge - 0.5 - grid.number(`ReferencePoint/Point/${axis}`)) * grid.number(`SampleSpacing/${axis}`);
  return [along('Row', y), along('Col', x)];
}

const axesOf = (plane: Element): Vector[] =>
  ['Row', 'Col'].map((axis) => plane.vector(`ProductPlane/${axis}UnitVector`));

function planeModel(plane: Element): Locate {
  const [down, across] = axesOf(plane);
  return (x, y) => {
    const [downM, acrossM] = offsetsIn(plane, x, y);
    const { lon, lat } = geodeticOf(
      sum(plane.vector('ReferencePoint/ECEF'), scaled(down, downM), scaled(across, acrossM)),
    );
    return { lon, lat };
  };
}

function geographicModel(grid: Element): Locate {
  const { lon, lat } = geodeticOf(grid.vector('ReferencePoint/ECEF'));
  return (x, y) => {
    const [southDeg, eastDeg] = offsetsIn(grid, x, y).map((arcSeconds) => arcSeconds / ARC_SECONDS_PER_DEGREE);
    return { lon: wrappedDeg(lon + eastDeg), lat: lat - southDeg };
  };
}

/** From the radar to the reference point, of unit length. */
function lineOfSight(plane: Element, sidd: Element): Vector {
  const timeS = plane.polynomial('TimeCOAPoly').at(0, 0);
  const radar = ['X', 'Y', 'Z'].map((axis) => sidd.polynomial(`Measurement/ARPPoly/${axis}`).at(timeS)) as Vector;
  return unit(minus(plane.vector('ReferencePoint/ECEF'), radar));
}

function rangeDirectionOf(down: number, right: number): RangeDirection | undefined {
  if (Math.abs(right / down) < MAX_SKEW_TANGENT) return down > 0 ? 'down' : 'up';
  if (Math.abs(down / right) < MAX_SKEW_TANGENT) return right > 0 ? 'right' : 'left';
  return undefined;
}

/** A product's plane is usually the ground's, but may be the slant plane, which holds the line of sight. */
function planeGeometry(plane: Element, sidd: Element): Geometry {
  const [down, right] = axesOf(plane).map((axis) => dot(axis, lineOfSight(plane, sidd)));
  return {
    plane: Math.hypot(down, right) > MIN_SLANT_COSINE ? 'slant' : 'ground',
    spacingM: { x: plane.number('SampleSpacing/Col'), y: plane.number('SampleSpacing/Row') },
    rangeDirection: rangeDirectionOf(down, right),
  };
}

export function describeSidd(sidd: Element): Description {
  const plane = sidd.all('Measurement/PlaneProjection').at(0);
  const geographic = sidd.all('Measurement/GeographicProjection').at(0);
  const geometry = plane && planeGeometry(plane, sidd);
  // A point of the slant plane does not lie above what it shows, so such a product is placed by its corners.
  const model = plane && geometry?.plane === 'ground' ? planeModel(plane) : geographic && geographicModel(geographic);
  const locate = model && isOnEarth(model(0.5, 0.5)) ? model : undefined;
  const collection = 'ExploitationFeatures/Collection';
  return {
    geometry: {
      ...(geometry ?? { plane: 'ground', spacingM: locate && groundSpacingM(locate, 0.5, 0.5) }),
      depressionDeg: sidd.number(`${collection}/Geometry/Graze`),
    },
    locate,
    metadata: {
      Product: sidd.text('ProductCreation/ProductName'),
      Sensor: sidd.text(`${collection}/Information/SensorName`),
      Mode: sidd.text(`${collection}/Information/RadarMode/ModeType`),
      Collected: sidd.text(`${collection}/Information/CollectionDateTime`),
    },
  };
}
