// BEAM-DIMAP, SNAP's own format: a header, and a folder with an ENVI file for each band.
import { dirname } from 'node:path';
import { UserError } from '../../errors.ts';
import { bandsFrom } from '../formats/band-facts.ts';
import { openSamples } from '../formats/envi.ts';
import { onMapGrid, onTiePoints } from '../formats/georeference.ts';
import { checkMemory } from '../formats/limits.ts';
import { described, type Description, type ReadChannels, type StoredImage } from '../formats/stored-image.ts';
import type { Element } from '../formats/xml.ts';
import { wholeImage } from '../chip.ts';
import { type Files, isIn, namedIn, textOf } from './files.ts';
import type { LayersOf } from './product.ts';
import { bandFactsOf, bandInfosOf, isStored, withRadarMetadata } from './snap.ts';
import { xmlAt } from './xml-file.ts';

/** As an object in memory. */
const BYTES_A_POINT = 256;

const samplesOf = (header: string): string => header.replace(/\.hdr$/i, '.img');

const openEnvi = async (files: Files, header: string): Promise<StoredImage> =>
  openSamples(await files.open(samplesOf(header)), await textOf(files, header));

async function georeferenceOf(
  image: StoredImage,
  document: Element,
  folder: string,
  files: Files,
): Promise<Description> {
  const transform = document.text('Geoposition/IMAGE_TO_MODEL_TRANSFORM')?.split(',').map(Number);
  const wkt = document.text('Coordinate_Reference_System/WKT');
  if (transform && wkt) {
    const system = await (await import('../geolocation/coordinate-system.ts')).coordinateSystemIn(wkt);
    const [a, d, b, e, c, f] = transform;
    return system ? onMapGrid(image, system, [a, b, c, d, e, f]) : {};
  }
  const gridOf = async (
    name: string,
  ): Promise<{ info: Element; width: number; values: ArrayLike<number> } | undefined> => {
    const info = document
      .all('Tie_Point_Grids/Tie_Point_Grid_Info')
      .find((each) => each.text('TIE_POINT_GRID_NAME') === name);
    const file = document
      .all('Data_Access/Tie_Point_Grid_File')
      .find((each) => each.number('TIE_POINT_GRID_INDEX') === info?.number('TIE_POINT_GRID_INDEX'));
    const header = namedIn(folder, file?.first('TIE_POINT_GRID_FILE_PATH').attribute('href'));
    if (!info || !isIn(files, header)) return undefined;
    const grid = await openEnvi(files, header);
    checkMemory(BYTES_A_POINT * grid.width * grid.height, 'its grid of tie points');
    return { info, width: grid.width, values: (await grid.read([0], wholeImage(grid), 1))[0] };
  };
  const [latitudes, longitudes] = [await gridOf('latitude'), await gridOf('longitude')];
  if (!latitudes || !longitudes) return {};
  const { info, width } = latitudes;
  const points = Array.from(latitudes.values, (lat, index) => ({
    x: info.number('OFFSET_X') + (index % width) * info.number('STEP_X'),
    y: info.number('OFFSET_Y') + Math.floor(index / width) * info.number('STEP_Y'),
    lon: longitudes.values[index],
    lat,
  }));
  return onTiePoints(image, points);
}

export const layersOf: LayersOf = async (path, files) => {
  const document = await xmlAt(files, path, 'Dimap_Document');
  const stored = bandInfosOf(document)
    .filter(isStored)
    .flatMap((info) => {
      const file = document
        .all('Data_Access/Data_File')
        .find((each) => each.number('BAND_INDEX') === info.number('BAND_INDEX'));
      const header = namedIn(dirname(path), file?.first('DATA_FILE_PATH').attribute('href'));
      return isIn(files, samplesOf(header)) ? { ...bandFactsOf(info), header } : [];
    });
  const images = new Map<number, StoredImage>();
  const readStored: ReadChannels = async (channels, ...window) =>
    (await Promise.all(channels.map(async (channel) => images.get(channel)!.read([0], ...window)))).flat();
  const { bands, read } = bandsFrom(stored, readStored);
  return bands.map((band) => ({
    name: band.name,
    async open() {
      for (const channel of band.channels) images.set(channel, await openEnvi(files, stored[channel].header));
      const [first, second = first] = images.values();
      if (first.width !== second.width || first.height !== second.height)
        throw new UserError('damaged: its real and imaginary bands differ in size');
      const image = { ...first, format: 'dimap', bands: [band], read };
      return withRadarMetadata(described(image, await georeferenceOf(image, document, dirname(path), files)), document);
    },
  }));
};
