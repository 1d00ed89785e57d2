// SIDD's description of a detected image on a map grid (NGA.STND.0025).
import { directionOfStep } from '../../../../src-preload/shared/geometry.ts';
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
import { rangeAwayFrom } from '../../geolocation/look.ts';
import { described, type Description, type StoredImage } from '../stored-image.ts';
import type { Element } from '../xml.ts';

const ARC_SECONDS_PER_DEGREE = 3600;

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
function lineOfSight(grid: Element, sidd: Element): Vector {
  const timeS = grid.polynomial('TimeCOAPoly').at(0, 0);
  const radar = ['X', 'Y', 'Z'].map((axis) => sidd.polynomial(`Measurement/ARPPoly/${axis}`).at(timeS)) as Vector;
  return unit(minus(grid.vector('ReferencePoint/ECEF'), radar));
}

/** A product's plane is usually the ground's, but may be the slant plane, which holds the line of sight. */
function onPlane(plane: Element, sidd: Element): Description {
  const [down, right] = axesOf(plane).map((axis) => dot(axis, lineOfSight(plane, sidd)));
  const spacingM = { x: plane.number('SampleSpacing/Col'), y: plane.number('SampleSpacing/Row') };
  const isSlant = Math.hypot(down, right) > MIN_SLANT_COSINE;
  return {
    geometry: { spacingM },
    derived: {
      plane: isSlant ? 'slant' : 'ground',
      rangeDirection: directionOfStep(right / spacingM.x, down / spacingM.y),
    },
    // A point of the slant plane does not lie above what it shows, so such a product is placed by its corners.
    locate: isSlant ? undefined : planeModel(plane),
  };
}

/** `image` is placed by its corners, which serve where the product has no better model. */
export function withSidd(image: StoredImage, sidd: Element): StoredImage {
  const plane = sidd.all('Measurement/PlaneProjection').at(0);
  const geographic = sidd.all('Measurement/GeographicProjection').at(0);
  const grid = plane ? onPlane(plane, sidd) : { locate: geographic && geographicModel(geographic) };
  const locate = grid.locate && isOnEarth(grid.locate(0.5, 0.5)) ? grid.locate : image.locate;
  const collection = sidd.first('ExploitationFeatures/Collection');
  const onGround = described(image, {
    locate,
    geometry: { depressionDeg: collection.number('Geometry/Graze') },
    derived: {
      plane: 'ground',
      spacingM: locate && groundSpacingM(locate, image.width / 2, image.height / 2),
      rangeDirection: rangeAwayFrom({ ...image, locate }, collection.number('Geometry/Azimuth')),
    },
    time: collection.text('Information/CollectionDateTime'),
    metadata: {
      Product: sidd.text('ProductCreation/ProductName'),
      Sensor: collection.text('Information/SensorName'),
      Mode: collection.text('Information/RadarMode/ModeType'),
    },
  });
  return described(onGround, { ...grid, locate });
}
