import DragPan from 'ol/interaction/DragPan.js';
import MouseWheelZoom from 'ol/interaction/MouseWheelZoom.js';
import PinchZoom from 'ol/interaction/PinchZoom.js';
import Kinetic from 'ol/Kinetic.js';
import OlMap from 'ol/Map.js';
import Projection from 'ol/proj/Projection.js';
import View from 'ol/View.js';
import type { SceneView } from '../../src-preload/contract/scenes.ts';
import type { Box } from '../../src-preload/shared/terms.ts';
import { centreOf } from '../../src-preload/shared/boxes.ts';
import { session } from './session.svelte.ts';
import { SceneTiles } from './tiles.ts';

/** In scene pixels: x to the right and y down, from the top left corner of the first pixel. */
export type Point = [x: number, y: number];

const CLOSEST_RESOLUTION = 1 / 64;
const FIT_MARGIN_PX = 16;
const WHEEL_ZOOM_MS = 150;

/** A target that is stepped to is shown at least this large, and with its surroundings. */
const LEGIBLE_PX = 32;

/** OpenLayers' y grows upwards. This turns a scene point into a map coordinate, and back. */
export const flipped = ([x, y]: number[]): Point => [x, -y];

/** A scene in an OpenLayers map. `frame` and `toScreen` are reactive, so that SVG over the map follows it. */
export class SceneMap {
  readonly ol: OlMap;
  readonly tiles: SceneTiles;
  readonly scene: Pick<SceneView, 'width' | 'height' | 'complex'>;
  /** What is in view, and the scene pixels to one on the screen. */
  frame = $state.raw({ box: [0, 0, 0, 0] as Box, resolution: 1 });
  /** The pixel under the cursor. */
  cursor = $state.raw<Point>();
  /** The keys moved the view last, so its middle stands in for the pointer. */
  aiming = $state(false);
  readonly #view: View;

  constructor(scene: SceneView, onFailure: (error: unknown) => void) {
    this.scene = scene;
    const extent = [0, -scene.height, scene.width, 0];
    const projection = new Projection({ code: 'scene', units: 'pixels', extent });
    const { views } = session();
    this.tiles = new SceneTiles(scene, projection, onFailure);
    this.#view = new View({
      ...views[scene.id],
      projection,
      extent,
      constrainOnlyCenter: true,
      enableRotation: false,
      minResolution: CLOSEST_RESOLUTION,
      maxResolution: Math.max(scene.width, scene.height, 200) / 200,
    });
    this.ol = new OlMap({
      view: this.#view,
      layers: [this.tiles.layer],
      controls: [],
      interactions: [
        new DragPan({ kinetic: new Kinetic(-0.005, 0.05, 100) }),
        new PinchZoom(),
        new MouseWheelZoom({ duration: WHEEL_ZOOM_MS }),
      ],
    });
    this.ol.once('change:size', () => views[scene.id] ?? this.fit());
    this.tiles.layer.on('postrender', ({ frameState }) => {
      const {
        viewState: { center, resolution },
        extent: [left, bottom, right, top],
      } = frameState as typeof frameState & { extent: number[] };
      this.frame = { box: [left, -top, right, -bottom], resolution };
      views[scene.id] = { center, resolution };
      if (this.aiming) this.#pointAt(flipped(center));
    });
    this.ol.on('pointermove', ({ coordinate }) => {
      this.aiming = false;
      this.#pointAt(flipped(coordinate));
    });
  }

  get centre(): Point {
    return flipped(this.#view.getCenter()!);
  }

  holds([x, y]: Point): boolean {
    return x >= 0 && y >= 0 && x < this.scene.width && y < this.scene.height;
  }

  /** In CSS pixels from the map's top left corner. */
  toScreen([x, y]: number[]): Point {
    const { box, resolution } = this.frame;
    return [(x - box[0]) / resolution, (y - box[1]) / resolution];
  }

  fit(): void {
    this.#view.fit(this.#view.getProjection().getExtent(), { padding: new Array<number>(4).fill(FIT_MARGIN_PX) });
    this.ol.renderSync();
  }

  /** At once, since the next key or click goes by `frame`. */
  zoomTo(resolution: number): void {
    this.#view.setResolution(resolution);
    this.ol.renderSync();
  }

  centreOn(point: number[]): void {
    this.#view.setCenter(flipped(point));
  }

  /** Moves the middle of the view by pixels of the screen, and reads what is there. */
  aim(by: number[] = [0, 0]): void {
    this.aiming = true;
    this.centreOn(this.centre.map((at, axis) => at + by[axis] * this.frame.resolution));
    this.#pointAt(this.centre);
  }

  /** Moves and zooms only as much as it takes for a box to be seen well. */
  reveal(box: Box): void {
    const { box: seen, resolution } = this.frame;
    const side = Math.max(box[2] - box[0], box[3] - box[1]);
    const screenPx = Math.min(seen[2] - seen[0], seen[3] - seen[1]) / resolution;
    const wanted = Math.max(Math.min(resolution, Math.max(side / LEGIBLE_PX, 0.5)), (2 * side) / screenPx);
    const isInView = [0, 1].every((axis) => box[axis] - side > seen[axis] && box[axis + 2] + side < seen[axis + 2]);
    if (isInView && wanted === resolution) return;
    this.#view.cancelAnimations();
    this.#view.setResolution(wanted);
    this.centreOn(centreOf(box));
  }

  #pointAt(point: Point): void {
    const [x, y] = point.map(Math.floor);
    if (x !== this.cursor?.[0] || y !== this.cursor[1]) this.cursor = this.holds(point) ? [x, y] : undefined;
  }
}
