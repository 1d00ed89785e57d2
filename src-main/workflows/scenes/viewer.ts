import { existsSync } from 'node:fs';
import { pMapIterable } from 'p-map';
import type { LostScene, PixelReading, SceneView } from '../../../src-preload/contract/scenes.ts';
import { digest } from '../../digest.ts';
import { UserError } from '../../errors.ts';
import type { Tones } from '../../imagery/display/histogram.ts';
import { discard, markComplete, overviewFolder } from '../../imagery/display/overview-cache.ts';
import { chunksOf, needsOverviews } from '../../imagery/display/overviews.ts';
import type { Overviews, TileAddress } from '../../imagery/display/tiles.ts';
import type { RasterSource } from '../../imagery/held-open.ts';
import type { RasterInfo, Region } from '../../imagery/raster.ts';
import { stampOf } from '../../imagery/stamp.ts';
import { WorkerPool } from '../../jobs/worker-pool.ts';
import type { Scene } from '../../store/scenes.ts';
import { lossOf } from './identity.ts';

/** Each thread holds decoded blocks of the scene, and a screen's worth of tiles is too little work for more. */
const MAX_THREADS = 3;

interface Picture {
  info: RasterInfo;
  tones: Tones;
  overviews?: Overviews;
}

/** Serves the pictures of scenes. It has threads of its own, so that no import or search holds up a tile. */
export class SceneViewer implements AsyncDisposable {
  readonly workers = new WorkerPool(MAX_THREADS);
  /** A scene is opened again whenever the window gets the focus, maybe before the first opening has ended. */
  readonly #shown = new Map<string, { source: RasterSource; picture: Promise<Picture> }>();
  readonly #unfinishedFolders = new Set<string>();

  async open(scene: Scene): Promise<SceneView | LostScene> {
    const { id, path, fingerprint, options } = scene;
    const stamp = stampOf(path);
    const loss = await lossOf(scene);
    if (loss) return { id, state: loss };

    const { geometry: { scale } = {}, band } = options;
    const source = { path, stamp, options: { band, geometry: scale && { scale } } };
    // The cache is shared with other projects, in which an edited copy may have the same fingerprint.
    const key = `${fingerprint}-${digest(JSON.stringify([source.options, stamp]))}`;
    const picture = this.#pictureOf(key, source, this.#shown.get(key)?.picture);
    this.#shown.set(key, { source, picture });
    const { info, tones, overviews } = await picture;
    return {
      ...info,
      ...tones,
      state: 'ready',
      id,
      key,
      refinedRows: overviews?.refinedRows ?? info.height,
    };
  }

  /** Refines the overviews for as long as it is listened to. The next call goes on from where the last one stopped. */
  async *refine(key: string): AsyncGenerator<number> {
    const { source, info, overviews } = await this.#get(key);
    if (overviews && overviews.refinedRows < info.height) {
      const { folder } = overviews;
      const remaining = chunksOf(info).filter(({ y }) => y >= overviews.refinedRows);
      const refine = (region: Region): Promise<Region> =>
        this.workers.run('refineOverviews', { source, folder, region }).then(() => region);
      // One thread stays free for tiles.
      for await (const { x, y, width, height } of pMapIterable(remaining, refine, {
        concurrency: Math.max(1, this.workers.size - 1),
      })) {
        if (x + width < info.width) continue;
        overviews.refinedRows = Math.max(overviews.refinedRows, y + height);
        if (y + height < info.height) yield y + height;
      }
      markComplete(folder);
      this.#unfinishedFolders.delete(folder);
    }
    yield info.height;
  }

  async tile(key: string, address: TileAddress): Promise<Uint16Array<ArrayBuffer>> {
    const { source, overviews } = await this.#get(key);
    return this.workers.run('readTile', { source, address, overviews });
  }

  async pixel(key: string, x: number, y: number): Promise<PixelReading> {
    return this.workers.run('readPixel', { source: (await this.#get(key)).source, x, y });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.workers.close();
    this.#unfinishedFolders.forEach(discard);
  }

  /** The earlier one serves, unless it failed or its overviews have been cleared from the cache. */
  async #pictureOf(key: string, source: RasterSource, earlier?: Promise<Picture>): Promise<Picture> {
    const kept = await earlier?.catch(() => undefined);
    if (kept && (!kept.overviews || existsSync(kept.overviews.folder))) return kept;
    const [tones, sketched] = await Promise.all([this.workers.run('readTones', source), this.#sketch(key, source)]);
    return { tones, ...sketched };
  }

  async #sketch(key: string, source: RasterSource): Promise<Omit<Picture, 'tones'>> {
    const info = await this.workers.run('readInfo', source);
    if (!needsOverviews(info)) return { info };
    const { folder, complete } = overviewFolder(key);
    if (!complete) {
      this.#unfinishedFolders.add(folder);
      await this.workers.run('sketchOverviews', { source, folder });
    }
    return { info, overviews: { folder, refinedRows: complete ? info.height : 0 } };
  }

  async #get(key: string): Promise<Picture & { source: RasterSource }> {
    const shown = this.#shown.get(key);
    if (!shown) throw new UserError('That scene is not open.');
    return { ...(await shown.picture), source: shown.source };
  }
}
