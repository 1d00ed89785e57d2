import TileLayer from 'ol/layer/Tile.js';
import type Projection from 'ol/proj/Projection.js';
import ImageTile from 'ol/source/ImageTile.js';
import TileGrid from 'ol/tilegrid/TileGrid.js';
import type { SceneView } from '../../src-preload/contract/scenes.ts';
import { amplitudesOfCodes, greyCurve, NODATA_CODE, TILE_PX, topLevelOf } from '../../src-preload/shared/display.ts';
import type { Stretch } from '../../src-preload/shared/terms.ts';
import { api } from '../core/api.ts';

/** A dull blue that no grey can be taken for, as bytes R, G, B, A from the lowest up. */
const NODATA_COLOUR = 0xff48281c;

/** Tiles of the levels below this are read from the scene itself, and are never rough. */
const FIRST_OVERVIEW_LEVEL = 2;

/** Closer than this many scene pixels to a screen pixel, pixels are drawn as squares. */
const CRISP_RESOLUTION = 0.5;

const AMPLITUDES = amplitudesOfCodes(Uint16Array.from({ length: NODATA_CODE + 1 }, (_, code) => code));

interface Tile {
  level: number;
  column: number;
  row: number;
  codes?: Uint16Array;
  /** How far refinement had come when it was last asked for. */
  refinedRows: number;
  fetching?: Promise<void>;
  paintedWith?: Uint32Array;
}

/**
 * A scene's picture. Each tile keeps its amplitude codes, and is painted again in place just before it is drawn, so
 * another remap fetches nothing, and refinement never blanks the view.
 */
export class SceneTiles {
  readonly layer: TileLayer;
  /** The whole scene, in the top left of one tile. */
  readonly thumbnail: HTMLCanvasElement;
  readonly #view: SceneView;
  readonly #onFailure: (error: unknown) => void;
  /** OpenLayers' bounded cache decides how long a tile lives. */
  readonly #canvases = new Map<string, WeakRef<HTMLCanvasElement>>();
  readonly #tiles = new WeakMap<HTMLCanvasElement, Tile>();
  readonly #scratch = new ImageData(TILE_PX, TILE_PX);
  #colours = new Uint32Array(0);
  #refinedRows: number;

  constructor(view: SceneView, projection: Projection, onFailure: (error: unknown) => void) {
    this.#view = view;
    this.#onFailure = onFailure;
    this.#refinedRows = view.refinedRows;
    const top = topLevelOf(view);
    const density = devicePixelRatio < 1.5 ? 1 : 2;
    const extent = projection.getExtent();
    const resolutions = Array.from({ length: top + 1 }, (_, z) => density * 2 ** (top - z));
    const tileGrid = new TileGrid({ extent, resolutions, tileSize: TILE_PX / density });
    const loader = async (z: number, column: number, row: number): Promise<HTMLCanvasElement> => {
      const canvas = this.#canvasAt(top - z, column, row);
      await this.#update(canvas);
      return canvas;
    };
    this.layer = new TileLayer({
      extent,
      preload: 1,
      source: new ImageTile({ projection, tileGrid, loader, transition: 0 }),
    });
    this.thumbnail = this.#canvasAt(top, 0, 0);

    this.layer.on('prerender', ({ context, frameState }) => {
      const { resolution } = frameState!.viewState;
      (context as CanvasRenderingContext2D).imageSmoothingEnabled = resolution > CRISP_RESOLUTION;
      // Coarser tiles stand in while finer ones load.
      for (let z = tileGrid.getZForResolution(resolution, 0); z >= 0; z--) {
        tileGrid.forEachTileCoord(frameState!.extent!, z, ([, column, row]) => {
          const canvas = this.#canvases.get(`${top - z} ${column} ${row}`)?.deref();
          if (canvas) void this.#update(canvas);
        });
      }
    });
  }

  setStretch(stretch: Stretch): void {
    const curve = greyCurve(stretch);
    const greys = new Uint8ClampedArray(AMPLITUDES.map(curve));
    this.#colours = new Uint32Array(greys).map((grey) => 0xff000000 | (grey * 0x010101));
    this.#colours[NODATA_CODE] = NODATA_COLOUR;
    this.layer.changed();
  }

  setRefinedRows(rows: number): void {
    this.#refinedRows = rows;
    this.layer.changed();
  }

  /** For drawing in another way than the layer does. The layer signals a change when the tile has been painted. */
  tileAt(level: number, column: number, row: number): HTMLCanvasElement {
    const canvas = this.#canvasAt(level, column, row);
    void this.#update(canvas);
    return canvas;
  }

  #canvasAt(level: number, column: number, row: number): HTMLCanvasElement {
    const key = `${level} ${column} ${row}`;
    let canvas = this.#canvases.get(key)?.deref();
    if (!canvas) {
      canvas = Object.assign(document.createElement('canvas'), { width: TILE_PX, height: TILE_PX });
      this.#canvases.set(key, new WeakRef(canvas));
      this.#tiles.set(canvas, { level, column, row, refinedRows: -1 });
    }
    return canvas;
  }

  /** Paints at once where the codes are at hand, and fetches them where there are none or better ones. */
  #update(canvas: HTMLCanvasElement): Promise<void> | undefined {
    const tile = this.#tiles.get(canvas)!;
    const side = TILE_PX * 2 ** tile.level;
    const wasRough = tile.level >= FIRST_OVERVIEW_LEVEL && tile.refinedRows < (tile.row + 1) * side;
    if (tile.refinedRows < 0 || (wasRough && this.#refinedRows > Math.max(tile.refinedRows, tile.row * side))) {
      tile.fetching ??= this.#fetch(canvas, tile)
        .catch(this.#onFailure)
        .finally(() => (tile.fetching = undefined));
    }
    if (tile.paintedWith !== this.#colours) this.#paint(canvas, tile);
    return tile.fetching;
  }

  async #fetch(canvas: HTMLCanvasElement, tile: Tile): Promise<void> {
    const { level, column, row } = tile;
    tile.refinedRows = this.#refinedRows;
    const blob = await api.scenes.tile({ key: this.#view.key, level, column, row });
    tile.codes = new Uint16Array(await blob.arrayBuffer());
    this.#paint(canvas, tile);
    this.layer.changed();
  }

  #paint(canvas: HTMLCanvasElement, tile: Tile): void {
    const { codes, level, column, row } = tile;
    if (!codes) return;
    const colours = (tile.paintedWith = this.#colours);
    const pixels = new Uint32Array(this.#scratch.data.buffer);
    for (let i = 0; i < pixels.length; i++) pixels[i] = colours[codes[i]];
    const inside = (extent: number, index: number): number => Math.ceil(extent / 2 ** level) - index * TILE_PX;
    canvas
      .getContext('2d')!
      .putImageData(this.#scratch, 0, 0, 0, 0, inside(this.#view.width, column), inside(this.#view.height, row));
  }
}
