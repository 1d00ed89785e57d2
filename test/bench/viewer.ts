// Large scenes with no overviews, through the running app as its page calls it.
import { quantile, range } from 'd3-array';
import { randomLcg } from 'd3-random';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import pMap from 'p-map';
import { wholeImage } from '../../src-main/imagery/chip.ts';
import { openRaster } from '../../src-main/imagery/open.ts';
import { TILE_PX, topLevelOf } from '../../src-preload/shared/display.ts';
import { startApp } from '../support/api.ts';
import { dataPath, scratchFolder } from '../support/data.ts';
import { writeTiff16, writeTiledTiff16 } from '../support/image-writers.ts';
import type { Benchmark } from './benchmark.ts';
import { peakMegabytes, secondsOf } from './measure.ts';

const SCENES = [
  { name: '25,000 x 17,000 in strips', width: 25_000, height: 17_000 },
  { name: '25,000 x 17,000 in Deflate tiles', width: 25_000, height: 17_000, tiled: true },
  { name: 'a tenth of that, in strips', width: 7_900, height: 5_380 },
  // Its rows repeat and are stored once, so it takes 0.3 GB of the disk and not 8.5. Every one is still read.
  { name: 'ten times that, in strips', width: 79_000, height: 53_800, sharesRows: true },
];

const [FILE_TILE_PX, TEXTURE_PX] = [256, 1792];
const WINDOW_PX = { width: 1280, height: 900 };
const TIMED_TILES = 400;

/** A real scene, widened to 16 bits with noise, which compresses as badly as real speckle does. */
async function realTexture() {
  const raster = await openRaster(dataPath('formats/real/geotiff_umbra/umbra_mount_yasur.tiff'));
  const { values } = await raster.read(wholeImage({ width: TEXTURE_PX, height: TEXTURE_PX }));
  await raster.close();
  const random = randomLcg(1);
  return Uint16Array.from(values, (value) => 16 * (value + random()));
}

export async function writeLargeScene(path, { width, height, tiled = false, sharesRows = false }) {
  const texture = await realTexture();
  const textureRow = (y, x = 0, length = TEXTURE_PX) => texture.subarray(y * TEXTURE_PX + x).subarray(0, length);
  if (!tiled) {
    const row = new Uint16Array(width + TEXTURE_PX);
    const rowAt = (y) => {
      for (let x = 0; x < width; x += TEXTURE_PX) row.set(textureRow(y % TEXTURE_PX), x);
      return row.subarray(0, width);
    };
    return writeTiff16(path, width, height, rowAt, sharesRows ? TEXTURE_PX : height);
  }
  const starts = range(0, TEXTURE_PX, FILE_TILE_PX);
  const tileAt = (x, y) => range(y, y + FILE_TILE_PX).flatMap((line) => [...textureRow(line, x, FILE_TILE_PX)]);
  const tiles = starts.map((y) => starts.map((x) => deflateSync(Uint16Array.from(tileAt(x, y)))));
  writeTiledTiff16(path, width, height, FILE_TILE_PX, (x, y) => tiles[y % starts.length][x % starts.length]);
}

/** What a process's threads have used so far. Unlike the clock's time, it hardly depends on what else is running. */
function processorSeconds(pid) {
  if (!existsSync('/proc')) return NaN;
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1)!.split(' ').slice(11, 13);
  return (Number(user) + Number(system)) / 100;
}

async function measure(folder, path, size, report) {
  await using app = await startApp(join(folder, 'viewer.trihedral'));
  const { api } = app;
  await app.until(({ compute }) => compute.state !== 'starting');
  const tilesAcross = (level, extent) => Math.ceil(extent / (TILE_PX * 2 ** level));
  let key;

  const atStart = processorSeconds(app.pid);
  const firstPicture = await secondsOf(async () => {
    const [id] = (await api.scenes.add({ paths: [path] })).ids;
    ({ key } = await api.scenes.open({ id }));
    const level = Math.round(Math.log2(Math.max(size.width / WINDOW_PX.width, size.height / WINDOW_PX.height)));
    const inView = range(tilesAcross(level, size.height)).flatMap((row) =>
      range(tilesAcross(level, size.width)).map((column) => ({ key, level, column, row })),
    );
    await pMap(inView, (tile) => api.scenes.tile(tile));
  });
  report('first picture', firstPicture, 's', 'under 2');
  report('first picture, processor time', processorSeconds(app.pid) - atStart, 's');
  report(
    'refined after a further',
    await secondsOf(async () => Array.fromAsync(await api.scenes.refine({ key }))),
    's',
  );

  const random = randomLcg(2);
  const pick = (count) => Math.floor(random() * count);
  const timeTile = (index) => {
    const level = index % (topLevelOf(size) + 1);
    const [column, row] = [size.width, size.height].map((extent) => pick(tilesAcross(level, extent)));
    return secondsOf(() => api.scenes.tile({ key, level, column, row }));
  };
  const beforeTiles = processorSeconds(app.pid);
  const seconds = await pMap(range(TIMED_TILES), timeTile, { concurrency: 1 });
  report('a tile, 95th percentile', 1000 * quantile(seconds, 0.95)!, 'ms', 'under 100');
  report('a tile, mean processor time', (1000 * (processorSeconds(app.pid) - beforeTiles)) / TIMED_TILES, 'ms');
  if (existsSync('/proc')) report('peak memory, all processes', peakMegabytes(app.pid), 'MB', 'under 1,000');
}

const viewer: Benchmark = async ({ report }) => {
  for (const { name, ...scene } of SCENES) {
    const folder = scratchFolder();
    try {
      const path = join(folder, 'scene.tif');
      await writeLargeScene(path, scene);
      await measure(folder, path, scene, (what, value, unit, goal) =>
        report({ name: `${name}: ${what}`, value, unit, goal }),
      );
    } finally {
      rmSync(folder, { recursive: true });
    }
  }
};

export default viewer;
