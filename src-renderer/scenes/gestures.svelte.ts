import Pointer from 'ol/interaction/Pointer.js';
import type MapBrowserEvent from 'ol/MapBrowserEvent.js';
import type { SceneTarget } from '../../src-preload/contract/scenes.ts';
import { angleOf, directionAt, directionOfStep } from '../../src-preload/shared/geometry.ts';
import type { Box } from '../../src-preload/shared/terms.ts';
import { drawBox, moveBox } from './decisions.ts';
import type { SceneGeometry } from './geometry.svelte.ts';
import { targetAt } from './listing.ts';
import { flipped, type Point, type SceneMap } from './scene-map.svelte.ts';
import { draftAt, type Targets } from './targets.svelte.ts';

export type Tool = 'select' | 'box' | 'ruler' | 'range';

/** How near, on the screen, the pointer must come to a box or its edge. A shorter drag is a click. */
const REACH_PX = 5;

/** The box that a click gives: about a vehicle, in the middle of the smallest chip. */
const CLICK_BOX = { px: 64, m: 12.5 };

/** For each of a box's four edges, whether a drag takes it along. */
type Grip = boolean[];

interface Drag {
  from: Point;
  to: (point: Point) => void;
  end?: (box: Box) => void;
  endLine?: (line: [Point, Point]) => void;
}

function cursorOf([left, top, right, bottom]: Grip): string {
  if (left && right) return 'move';
  return `${top ? 'n' : bottom ? 's' : ''}${left ? 'w' : right ? 'e' : ''}-resize`;
}

const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);

/** What the pointer does on a scene, besides pan and zoom, and the keys that stand in for it. */
export class Gestures {
  tool = $state<Tool>('select');
  /** The box that is being drawn, moved or resized. */
  dragged = $state.raw<Box>();
  /** What is being measured, or drawn along a shadow. */
  line = $state.raw<[Point, Point]>();
  cursor = $state('crosshair');
  readonly #map: SceneMap;
  readonly #targets: Targets;
  readonly #geometry: SceneGeometry;
  #drag?: Drag;
  /** A drag that a key began at the middle of the view, and that follows it until the key is pressed again. */
  #keyDrag?: Drag;
  /** The target that the arrow keys are moving. */
  #nudged?: SceneTarget;

  constructor(map: SceneMap, targets: Targets, geometry: SceneGeometry) {
    this.#geometry = geometry;
    this.#map = map;
    this.#targets = targets;
    map.ol.addInteraction(
      new Pointer({
        handleDownEvent: (event) => (this.#drag = this.#dragFrom(event)) !== undefined,
        handleDragEvent: ({ coordinate }) => {
          const [point, { from, to }] = [flipped(coordinate), this.#drag!];
          if (this.dragged || Math.hypot(point[0] - from[0], point[1] - from[1]) > this.#reach / 2) to(point);
        },
        handleUpEvent: () => {
          this.#finish(this.#drag!);
          return false;
        },
        handleMoveEvent: ({ coordinate }) => {
          const grip = this.#gripAt(flipped(coordinate));
          this.cursor = grip ? cursorOf(grip) : 'crosshair';
        },
      }),
    );
    map.ol.on('click', ({ coordinate }) => {
      if (!this.#drawsLines) this.#pick(flipped(coordinate));
    });
  }

  /** Picks what is in the middle of the view, or begins or ends a box or a measurement there. */
  press(): void {
    this.#map.aim();
    if (this.#keyDrag) {
      this.#finish(this.#keyDrag);
    } else if (this.tool === 'select') {
      this.#pick(this.#map.centre);
    } else {
      this.#keyDrag = this.#toolDrag(this.#map.centre);
      this.#keyDrag.to(this.#map.centre);
    }
  }

  aim(by: number[]): void {
    this.#map.aim(by);
    this.#keyDrag?.to(this.#map.centre);
  }

  /** Moves the selected box, or its right and bottom edges, by pixels of the screen. `endNudge` saves it. */
  nudge(by: number[], resize: boolean): void {
    const target = (this.#nudged ??= this.#targets.selected);
    if (!target) return;
    const { frame, scene } = this.#map;
    const box = [...(this.dragged ?? target.box)] as Box;
    for (const [axis, extent] of [scene.width, scene.height].entries()) {
      const wanted = Math.sign(by[axis]) * Math.max(1, Math.round(Math.abs(by[axis]) * frame.resolution));
      const step = clamp(wanted, resize ? box[axis] - box[axis + 2] + 1 : -box[axis], extent - box[axis + 2]);
      box[axis] += resize ? 0 : step;
      box[axis + 2] += step;
    }
    this.dragged = box;
  }

  endNudge(): void {
    const target = this.#nudged;
    if (target) this.#drop((box) => this.#move(target, box));
  }

  /** Gives up the drag that is under way, or else the tool, or else the selection. */
  backOut(): void {
    if (this.dragged) this.#drop();
    else if (this.line || this.tool !== 'select') this.choose('select');
    else this.#targets.select(undefined);
  }

  choose(tool: Tool): void {
    if (tool === 'range' && this.#geometry.resolved.origins.rangeDirection === 'stated') return;
    this.#drop();
    [this.tool, this.line] = [tool, undefined];
  }

  get #drawsLines(): boolean {
    return this.tool === 'ruler' || this.tool === 'range';
  }

  #finish({ end, endLine }: Drag): void {
    this.#drop(end);
    if (this.line) endLine?.(this.line);
  }

  #setRange([from, to]: [Point, Point]): void {
    const [right, down] = [to[0] - from[0], to[1] - from[1]];
    if (Math.hypot(right, down) < this.#reach) return;
    this.choose('select');
    // No hand is steadier than a degree.
    const rangeDirection = directionAt(Math.round(angleOf(directionOfStep(right, down))));
    void this.#geometry.change({ geometry: { ...this.#geometry.options.geometry, rangeDirection } });
  }

  #drop(end?: Drag['end']): void {
    const box = this.dragged;
    this.dragged = this.#keyDrag = this.#nudged = undefined;
    if (box && box[2] > box[0] && box[3] > box[1]) end?.(box);
  }

  #move(target: SceneTarget, box: Box): void {
    if (box.join() !== target.box.join()) moveBox(this.#targets, target, box);
  }

  /** Selects the target at a point, or else the chip about it. */
  #pick(point: Point): void {
    const { drawn, selected } = this.#targets;
    const target = targetAt(drawn, point, this.#reach);
    if (target || !this.#map.holds(point)) return this.#targets.select(target);
    const [x, y] = point.map(Math.round);
    // The box shrinks at an edge of the scene, so that the chip stays centred on the click.
    const { width, height } = this.#map.scene;
    const { spacingM } = this.#geometry.resolved.geometry;
    const reachOf = (room: number, spacing = Infinity): number =>
      clamp(room, 1, Math.max(CLICK_BOX.px, CLICK_BOX.m / spacing) / 2);
    const [across, down] = [
      reachOf(Math.min(x, width - x), spacingM?.x),
      reachOf(Math.min(y, height - y), spacingM?.y),
    ];
    const box = this.#fitted([x - across, y - down, x + across, y + down]);
    if (box.join() !== selected?.box.join()) this.#targets.selectUnsaved(draftAt(box));
  }

  get #reach(): number {
    return REACH_PX * this.#map.frame.resolution;
  }

  /** Whole pixels inside the scene, whichever way round the corners are given. */
  #fitted(corners: number[]): Box {
    const { width, height } = this.#map.scene;
    const [x0, y0, x1, y1] = corners.map((edge, i) => clamp(Math.round(edge), 0, i % 2 ? height : width));
    return [Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)];
  }

  #gripAt(point: Point): Grip | undefined {
    const { selected } = this.#targets;
    const reach = this.#reach;
    if (!selected || this.#drawsLines || !targetAt([selected], point, reach)) return undefined;
    const { box } = selected;
    if (Math.max(box[2] - box[0], box[3] - box[1]) < 3 * reach) return undefined;
    const near = box.map(
      (edge, i) => Math.abs(point[i % 2] - edge) < Math.min(reach, Math.abs(point[i % 2] - box[(i + 2) % 4])),
    );
    if (near.includes(true)) return near;
    // With the box tool, a drag inside a box draws another.
    if (this.tool === 'box') return undefined;
    // A drag inside a box that fills the view is meant to pan.
    const seen = this.#map.frame.box;
    return box.some((edge, i) => edge > seen[i % 2] && edge < seen[(i % 2) + 2]) ? box.map(() => true) : undefined;
  }

  #dragFrom({ coordinate, originalEvent }: MapBrowserEvent): Drag | undefined {
    const from = flipped(coordinate);
    const [target, grip] = [this.#targets.selected, this.#gripAt(from)];
    if (target && grip && !originalEvent.shiftKey) {
      const [{ box }, { width, height }] = [target, this.#map.scene];
      const to = (point: Point): void => {
        const steps = [0, 1].map((axis) => {
          const step = Math.round(point[axis] - from[axis]);
          // A box that is moved whole stops at the scene's edge, and keeps its size.
          return grip.every(Boolean) ? clamp(step, -box[axis], [width, height][axis] - box[axis + 2]) : step;
        });
        const edges = box.map((edge, i) => (grip[i] ? edge + steps[i % 2] : edge));
        this.dragged = grip.every(Boolean) ? (edges as Box) : this.#fitted(edges);
      };
      return { from, to, end: (box) => this.#move(target, box) };
    }
    return this.tool !== 'select' || originalEvent.shiftKey ? this.#toolDrag(from) : undefined;
  }

  #toolDrag(from: Point): Drag {
    const to = (point: Point): void => void (this.line = [from, point]);
    if (this.tool === 'ruler') return { from, to };
    if (this.tool === 'range') return { from, to, endLine: (line) => this.#setRange(line) };
    return {
      from,
      to: (point) => (this.dragged = this.#fitted([...from, ...point])),
      end: (box) => drawBox(this.#targets, box),
    };
  }
}
