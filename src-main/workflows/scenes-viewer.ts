import { existsSync, statSync } from 'node:fs';
import { pMapIterable } from 'p-map';
import type { LostScene, PixelReading, SceneView } from '../../src-preload/contract/scenes.ts';
import { digest } from '../digest.ts';
import { UserError } from '../errors.ts';
import { discard, markComplete, overviewFolder } from '../imagery/display/overview-cache.ts';
import { chunksOf, needsOverviews } from '../imagery/display/overviews.ts';
import type { Overviews, TileAddress } from '../imagery/display/tiles.ts';
import type { RasterSource } from '../imagery/held-open.ts';
import type { RasterInfo, Region } from '../imagery/raster.ts';
import { WorkerPool } from '../jobs/worker-pool.ts';
import type { Scene } from '../store/scenes.ts';
import { lossOf } from './scenes.ts';

/** Each thread holds decoded blocks of the scene, and a screen's worth of tiles is too little work for more. */
const MAX_THREADS = 3;

interface Shown {
  source: RasterSource;
  info: RasterInfo;
  overviews?: Overviews;
}

/** Serves the pictures of scenes. It has threads of its own, so that no import or search holds up a tile. */
export class SceneViewer implements AsyncDisposable {
  readonly workers = new WorkerPool(MAX_THREADS);
  readonly #shown = new Map<string, Shown>();
  readonly #unfinishedFolders = new Set<string>();

  async open(scene: Scene): Promise<SceneView | LostScene> {
    const { id, path, fingerprint, options } = scene;
    const loss = await lossOf(scene);
    if (loss) return { id, state: loss };

    const { geometry: { scale } = {}, band } = options;
    const source = { path, options: { band, geometry: scale && { scale } } };
    // A fingerprint samples the file, and could miss a small edit.
    const key = `${fingerprint}-${digest(JSON.stringify([source.options, statSync(path).mtimeMs]))}`;
    const [tones, { info, overviews }] = await Promise.all([
      this.workers.run('readTones', source),
      this.#show(key, source),
    ]);
    const { geometry: fileGeometry } = scale ? await this.workers.run('readInfo', { path, options: { band } }) : info;
    return {
      ...info,
      ...tones,
      state: 'ready',
      id,
      key,
      fileGeometry,
      options,
      refinedRows: overviews?.refinedRows ?? info.height,
    };
  }

  /** Refines the overviews for as long as it is listened to. The next call goes on from where the last one stopped. */
  async *refine(key: string): AsyncGenerator<number> {
    const { source, info, overviews } = this.#get(key);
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

  tile(key: string, address: TileAddress): Promise<Uint16Array<ArrayBuffer>> {
    const { source, overviews } = this.#get(key);
    return this.workers.run('readTile', { source, address, overviews });
  }

  pixel(key: string, x: number, y: number): Promise<PixelReading> {
    return this.workers.run('readPixel', { source: this.#get(key).source, x, y });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.workers.close();
    this.#unfinishedFolders.forEach(discard);
  }

  async #show(key: string, source: RasterSource): Promise<Shown> {
    const info = await this.workers.run('readInfo', source);
    let overviews = this.#shown.get(key)?.overviews;
    if (needsOverviews(info) && !(overviews && existsSync(overviews.folder))) {
      const { folder, complete } = overviewFolder(key);
      if (!complete) {
        this.#unfinishedFolders.add(folder);
        await this.workers.run('sketchOverviews', { source, folder });
      }
      overviews = { folder, refinedRows: complete ? info.height : 0 };
    }
    const shown = { source, info, overviews };
    this.#shown.set(key, shown);
    return shown;
  }

  #get(key: string): Shown {
    const shown = this.#shown.get(key);
    if (!shown) throw new UserError('That scene is not open.');
    return shown;
  }
}
