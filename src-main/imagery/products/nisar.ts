// NISAR's RSLC, GSLC and GCOV: one HDF5 file, with a dataset for each polarisation and coarse cubes of geometry.
import { cross, leastIndex, mean, range } from 'd3-array';
import { degrees } from '../../../src-preload/shared/geometry.ts';
import { UserError } from '../../errors.ts';
import { rawReader } from '../formats/blocks.ts';
import type { ImageFile } from '../formats/file.ts';
import { onMapGrid, onTiePoints } from '../formats/georeference.ts';
import { type Dataset, elementOf, Hdf5File } from '../formats/hdf5.ts';
import { checkSize } from '../formats/limits.ts';
import { describeType, numbersOf } from '../formats/samples.ts';
import { described, type Description, type StoredImage } from '../formats/stored-image.ts';
import { coordinateSystemOf } from '../geolocation/coordinate-system.ts';
import { rangeAwayFrom } from '../geolocation/look.ts';
import type { Layer } from './product.ts';

/** The groups that are searched. */
const WANTED = /^science(\/[LS]SAR(\/(identification(\/\w+)?|([RG]?SLC|GCOV)(\/\w+){0,4}))?)?$/;
const MAX_ENTRIES = 5000;

/** A complex image, or a power from the diagonal of a covariance matrix. */
const IMAGE = /^(science\/[LS]SAR)\/(\w+)\/(?:swaths|grids)\/frequency[AB]\/([HVRL][HV])\3?$/;

/** Tie points along each axis of the geolocation grid. */
const GRID_SIDE = 20;

/** Reads datasets by their paths from one group. What is missing has no values. */
class Group {
  readonly #file: Hdf5File;
  readonly #datasets: Map<string, Dataset>;
  readonly #path: string;

  constructor(file: Hdf5File, datasets: Map<string, Dataset>, path: string) {
    [this.#file, this.#datasets, this.#path] = [file, datasets, path];
  }

  #find(name: string): Dataset | undefined {
    return this.#datasets.get(`${this.#path}/${name}`);
  }

  under(name: string): Group {
    return new Group(this.#file, this.#datasets, `${this.#path}/${name}`);
  }

  /** All of a dataset, or one layer along its first axis. */
  numbers(name: string, layer?: number): ArrayLike<number> {
    const dataset = this.#find(name);
    const type = dataset && elementOf(dataset).type;
    if (!type) return [];
    const shape = dataset.metadata.shape ?? [];
    const [starts, counts] = [shape.map(() => 0), [...shape]];
    if (layer !== undefined) [starts[0], counts[0]] = [layer, 1];
    return numbersOf(
      this.#file.read(
        dataset,
        starts,
        counts,
        shape.map(() => 1),
      ),
      type,
    );
  }

  number(name: string): number {
    return Array.from(this.numbers(name)).at(0) ?? NaN;
  }

  /** The mean of a cube's layer, which is known only over the swath. */
  mean(name: string, layer?: number): number {
    return mean(Array.from(this.numbers(name, layer))) ?? NaN;
  }

  text(name: string): string | undefined {
    const dataset = this.#find(name);
    return dataset && this.#file.text(dataset);
  }
}

/** The layer of a cube that lies nearest to the terrain. */
function layerIn(cubes: Group, product: Group): number {
  const terrainM = product.mean('metadata/processingInformation/parameters/referenceTerrainHeight') || 0;
  const heights = Array.from(cubes.numbers('heightAboveEllipsoid'));
  return Math.max(leastIndex(heights, (heightM) => Math.abs(heightM - terrainM)) ?? 0, 0);
}

async function onRadarGrid(image: StoredImage, product: Group, band: Group): Promise<Description> {
  const cubes = product.under('metadata/geolocationGrid');
  const layer = layerIn(cubes, product);
  const [xs, ys] = [cubes.numbers('coordinateX', layer), cubes.numbers('coordinateY', layer)];
  const code = cubes.number('epsg') || 4326;
  const system = await systemOf(code);
  /** A few places along an axis of the cubes, and where each lies along that axis of the image. */
  const placesOn = (coarse: ArrayLike<number>, fine: ArrayLike<number>): { index: number; pixel: number }[] =>
    range(GRID_SIDE)
      .map((step) => Math.round((step * (coarse.length - 1)) / (GRID_SIDE - 1)))
      .map((index) => ({
        index,
        pixel: 0.5 + ((coarse[index] - fine[0]) * (fine.length - 1)) / (fine[fine.length - 1] - fine[0]),
      }));
  const ranges = cubes.numbers('slantRange');
  const columns = placesOn(ranges, band.numbers('slantRange'));
  const rows = placesOn(cubes.numbers('zeroDopplerTime'), product.numbers('swaths/zeroDopplerTime'));
  const points = system
    ? cross(rows, columns, (row, column) => {
        const at = row.index * ranges.length + column.index;
        return { x: column.pixel, y: row.pixel, ...system.toLonLat(xs[at], ys[at]) };
      })
    : [];
  const spacingM = { x: band.number('slantRangeSpacing'), y: band.number('sceneCenterAlongTrackSpacing') };
  return {
    locate: (await onTiePoints(image, points)).locate,
    geometry: { plane: 'slant', rangeDirection: 'right', spacingM },
    derived: { depressionDeg: 90 - cubes.mean('incidenceAngle', layer) },
  };
}

const systemOf = (code: number): ReturnType<typeof coordinateSystemOf> =>
  coordinateSystemOf(code === 4326 ? { GeographicTypeGeoKey: code } : { ProjectedCSTypeGeoKey: code });

async function onMap(image: StoredImage, product: Group, band: Group): Promise<Description> {
  const [xs, ys] = [band.numbers('xCoordinates'), band.numbers('yCoordinates')];
  const system = await systemOf(band.number('projection'));
  const placed = system ? onMapGrid(image, system, [xs[1] - xs[0], 0, xs[0], 0, ys[1] - ys[0], ys[0]], 0.5) : {};
  const cubes = product.under('metadata/radarGrid');
  const layer = layerIn(cubes, product);
  // The line of sight runs from the ground to the radar, and is given as east and north.
  const azimuthDeg = degrees(Math.atan2(cubes.mean('losUnitVectorX', layer), cubes.mean('losUnitVectorY', layer)));
  const rangeDirection = rangeAwayFrom({ ...image, ...placed }, azimuthDeg);
  return {
    ...placed,
    derived: { ...placed.derived, rangeDirection, depressionDeg: 90 - cubes.mean('incidenceAngle', layer) },
  };
}

function pixelsOf(file: Hdf5File, dataset: Dataset): StoredImage {
  const { type, parts } = elementOf(dataset);
  const { shape, chunks } = dataset.metadata;
  if (!type || shape?.length !== 2) throw new UserError(`damaged: ${dataset.names.join('/')} is not an image`);
  checkSize(shape[1], shape[0]);
  return {
    format: 'nisar',
    width: shape[1],
    height: shape[0],
    block: chunks ? { width: chunks[1], height: chunks[0] } : undefined,
    bands: [{ name: '1', channels: parts ?? [0], unit: parts ? undefined : 'power' }],
    metadata: { Samples: describeType(type) },
    read(channels, region, step) {
      const [width, height] = [Math.ceil(region.width / step), Math.ceil(region.height / step)];
      const samples = numbersOf(file.read(dataset, [region.y, region.x], [height, width], [step, step]), type);
      const read = rawReader({ width, height, type, interleaved: parts ? 2 : 1 }, [{ samples }]);
      return read(channels, { x: 0, y: 0, width, height }, 1);
    },
  };
}

function layersOf(file: Hdf5File): Layer[] {
  let count = 0;
  const found = file.datasets((names) => count++ < MAX_ENTRIES && WANTED.test(names.join('/')));
  const datasets = new Map(found.map((dataset) => [dataset.names.join('/'), dataset]));
  const images = [...datasets.keys()].sort().flatMap((path) => [IMAGE.exec(path)].filter((match) => match !== null));
  if (images.length === 0) throw new UserError('it is HDF5, but neither a MAT file nor a NISAR RSLC, GSLC or GCOV');
  const groupOf = (path: string): string => path.slice(0, path.lastIndexOf('/'));
  const [first, instrument, type] = images[0];
  const [identification, product, band] = [`${instrument}/identification`, `${instrument}/${type}`, groupOf(first)].map(
    (path) => new Group(file, datasets, path),
  );
  // The side band, frequency B, is much coarser, and is read only where there is no other.
  return images
    .filter(([path]) => groupOf(path) === groupOf(first))
    .map(([path, , , name]) => ({
      name,
      async open() {
        const image = pixelsOf(file, datasets.get(path)!);
        const source = product.under(`metadata/sourceData/swaths/${first.split('/').at(-2)}`);
        const hertzOf = (...names: string[]): number | undefined =>
          cross([band, source], names, (group, each) => group.number(each)).find((hertz) => hertz > 0);
        return described(image, {
          ...(await (path.includes('/swaths/') ? onRadarGrid : onMap)(image, product, band)),
          radar: {
            centreFrequencyHz: hertzOf('processedCenterFrequency', 'centerFrequency'),
            bandwidthHz: hertzOf('processedRangeBandwidth', 'rangeBandwidth'),
          },
          time: identification.text('zeroDopplerStartTime'),
          metadata: {
            Product: `NISAR ${type}`,
            Pass: identification.text('orbitPassDirection')?.toLowerCase(),
            'Look side': identification.text('lookDirection')?.toLowerCase(),
          },
        });
      },
    }));
}

export async function open(
  { path }: ImageFile,
  choose: (layers: Layer[]) => Promise<StoredImage>,
): Promise<StoredImage> {
  const file = await Hdf5File.open(path);
  try {
    return { ...(await choose(layersOf(file))), close: () => file.close() };
  } catch (error) {
    file.close();
    throw error;
  }
}
