import Pointer from 'ol/interaction/Pointer.js';
import type MapBrowserEvent from 'ol/MapBrowserEvent.js';
import type { SceneTarget } from '../../src-preload/contract/scenes.ts';
import type { AreaKind } from '../../src-preload/shared/areas.ts';
import { angleOf, directionAt, directionOfStep, radians } from '../../src-preload/shared/geometry.ts';
import { boxAround, cornersOf } from '../../src-preload/shared/oriented-box.ts';
import { inTurn } from '../core/input.ts';
import {
  axesOf,
  clamp,
  depthsIn,
  knobOf,
  longerAxisOf,
  moved,
  orientedAlong,
  resized,
  stepFrom,
  targetAt,
  turnedBy,
  uprightAbout,
  type Grip,
  type Shape,
} from './box-edits.ts';
import { drawBox, moveBox } from './decisions.ts';
import type { SceneGeometry } from './geometry.svelte.ts';
import type { SceneAreas } from './scene-areas.svelte.ts';
import { flipped, type Point, type SceneMap } from './scene-map.svelte.ts';
import { draftAt, type Targets } from './targets.svelte.ts';

export type Tool = 'select' | 'box' | 'oriented' | 'area' | 'ruler' | 'range';

/** How near, on the screen, the pointer must come to a box or its edge. A shorter drag is a click. */
const REACH_PX = 5;

/** How far beyond a box's end the knob that turns it lies, on the screen. */
const KNOB_PX = 20;

/** The box that a click gives: about a vehicle, in the middle of the smallest chip. */
const CLICK_BOX = { px: 64, m: 12.5 };

/** One stage of a gesture. It follows the pointer or the crosshair, and its end may begin the next. */
interface Drag {
  to: (point: Point) => void;
  end?: () => Drag | void;
}

const RESIZE_CURSORS = ['ns-resize', 'nesw-resize', 'ew-resize', 'nwse-resize'];

function cursorOf(shape: Shape, grip: Grip | 'knob'): string {
  if (grip === 'knob') return 'grab';
  if (grip.every(Boolean)) return 'move';
  const outwards = axesOf(shape).axes.map((axis, i) =>
    axis.map((part) => ((Number(grip[i + 2]) - Number(grip[i])) * part) / Math.hypot(...axis)),
  );
  const direction = directionOfStep(outwards[0][0] + outwards[1][0], outwards[0][1] + outwards[1][1]);
  return RESIZE_CURSORS[Math.round(angleOf(direction) / 45) % 4];
}

const textOf = ({ box, corners }: Shape): string => JSON.stringify([box, corners]);

/** What the pointer does on a scene, besides pan and zoom, and the keys that stand in for it. */
export class Gestures {
  tool = $state<Tool>('select');
  /** The box that is being drawn, moved, resized or turned. */
  dragged = $state.raw<Shape>();
  /** What is being measured, or drawn along a shadow or an object. */
  line = $state.raw<[Point, Point]>();
  /** The corners of the area that is being drawn. */
  polygon = $state.raw<Point[]>();
  cursor = $state('crosshair');
  readonly #map: SceneMap;
  readonly #targets: Targets;
  readonly #geometry: SceneGeometry;
  readonly #areas: SceneAreas;
  /** The stage that ends when the pointer's button is let go. */
  #held?: Drag & { from: Point; hasMoved?: true };
  /** The stage that ends with the next click, or press at the crosshair. */
  #pending?: Drag;
  /** The target that the keys are moving. */
  #nudged?: SceneTarget;

  constructor(map: SceneMap, targets: Targets, geometry: SceneGeometry, areas: SceneAreas) {
    [this.#map, this.#targets, this.#geometry, this.#areas] = [map, targets, geometry, areas];
    map.ol.addInteraction(
      new Pointer({
        handleDownEvent: (event) => {
          const drag = this.#dragFrom(event);
          this.#held = drag && { ...drag, from: flipped(event.coordinate) };
          return drag !== undefined;
        },
        handleDragEvent: ({ coordinate }) => {
          const [point, held] = [flipped(coordinate), this.#held];
          if (held && !this.#isNear(held.from, point, 0.5)) held.hasMoved = true;
          if (held?.hasMoved) held.to(point);
        },
        handleUpEvent: () => {
          if (this.#held?.hasMoved) this.#finish(this.#held);
          return false;
        },
        handleMoveEvent: ({ coordinate }) => {
          this.#pending?.to(flipped(coordinate));
          const grip = this.#gripAt(flipped(coordinate));
          this.cursor = grip ? cursorOf(targets.selected!, grip) : 'crosshair';
        },
      }),
    );
    map.ol.on('click', ({ coordinate }) => {
      inTurn(() => {
        if (this.#pending || this.tool === 'oriented' || this.tool === 'area') this.#advance(flipped(coordinate));
        else if (!this.#drawsLines) this.#pick(flipped(coordinate));
      });
    });
  }

  /** Picks what is in the middle of the view, or begins, goes on with or ends the tool's gesture there. */
  press(): void {
    this.#map.aim();
    if (this.tool === 'select') this.#pick(this.#map.centre);
    else this.#advance(this.#map.centre);
  }

  aim(by: number[]): void {
    this.#map.aim(by);
    this.#pending?.to(this.#map.centre);
  }

  /**
   * Moves the selected box by pixels of the screen, or resizes it: an upright one by its right and bottom edges, and an
   * oriented one by its length and width. `endNudge` saves it.
   */
  nudge(by: number[], resize: boolean): void {
    const { frame, scene } = this.#map;
    const step = by.map((px) => Math.sign(px) * Math.max(1, Math.round(Math.abs(px) * frame.resolution))) as Point;
    this.#nudge((shape) => {
      if (!resize) return moved(shape, step, scene);
      const own = axesOf(shape);
      const index = (by[0] === 0 ? 1 : 0) ^ (shape.corners ? longerAxisOf(own) : 0);
      const axis = own.axes[index];
      const growth = axis.map((part) => ((step[0] + step[1]) * part) / Math.hypot(...axis)) as Point;
      return resized(shape, [false, false, true, true], growth, scene);
    });
  }

  /** Turns the selected box clockwise. `endNudge` saves it. */
  turn(angleDeg: number): void {
    this.#nudge((shape) => turnedBy(shape, radians(angleDeg), this.#map.scene));
  }

  endNudge(): void {
    if (this.#nudged) this.#move(this.#nudged);
  }

  /** Gives up the gesture that is under way, or else the tool, or else the selection. */
  backOut(): void {
    if (this.dragged ?? this.#pending ?? this.polygon) this.choose(this.tool);
    else if (this.line || this.tool !== 'select') this.choose('select');
    else this.#targets.select(undefined);
  }

  choose(tool: Tool): void {
    if (tool === 'range' && this.#geometry.resolved.origins.rangeDirection === 'stated') return;
    this.#drop();
    this.tool = tool;
    this.line = this.polygon = undefined;
  }

  chooseArea(kind: AreaKind): void {
    this.#areas.kind = kind;
    if (this.tool !== 'area') this.choose('area');
  }

  /** Saves the area with the corners that have been set. The last only follows the pointer. */
  closePolygon(): void {
    if (this.#pending && this.polygon!.length > 3) this.#saveArea(this.polygon!.slice(0, -1));
  }

  dropCorner(): void {
    const polygon = this.#pending && this.polygon;
    if (polygon && polygon.length > 2) this.polygon = polygon.toSpliced(-2, 1);
    else this.choose('area');
  }

  /** Nothing for a box that is too small on the screen to be taken hold of. */
  knobOf(shape: Shape): [end: Point, knob: Point] | undefined {
    const isLarge = axesOf(shape).axes.some((axis) => Math.hypot(...axis) >= 3 * this.#reach);
    return isLarge ? knobOf(shape, KNOB_PX * this.#map.frame.resolution) : undefined;
  }

  get #drawsLines(): boolean {
    return this.tool === 'ruler' || this.tool === 'range';
  }

  get #reach(): number {
    return REACH_PX * this.#map.frame.resolution;
  }

  #isNear(one: Point, other: Point, reaches = 1): boolean {
    return Math.hypot(...stepFrom(one, other)) <= reaches * this.#reach;
  }

  #advance(point: Point): void {
    const pending = this.#pending;
    this.#pending ??= this.tool === 'area' ? this.#outlineDrag(point) : this.#toolDrag(point);
    this.#pending.to(point);
    if (pending) this.#finish(pending);
  }

  #finish({ end }: Drag): void {
    this.#held = undefined;
    this.#pending = end?.() ?? undefined;
  }

  #nudge(change: (shape: Shape) => Shape): void {
    if (this.#pending) return;
    const target = (this.#nudged ??= this.#targets.selected);
    if (target) this.dragged = change(this.dragged ?? target);
  }

  #setRange([from, to]: [Point, Point]): void {
    if (this.#isNear(from, to)) return;
    this.choose('select');
    // No hand is steadier than a degree.
    const rangeDirection = directionAt(Math.round(angleOf(directionOfStep(...stepFrom(from, to)))));
    void this.#geometry.change({ geometry: { ...this.#geometry.options.geometry, rangeDirection } });
  }

  #drop(save?: (shape: Shape) => void): void {
    const shape = this.dragged;
    this.dragged = this.#held = this.#pending = this.#nudged = undefined;
    if (shape && shape.box[2] > shape.box[0] && shape.box[3] > shape.box[1]) save?.(shape);
  }

  #move(target: SceneTarget): void {
    this.#drop((shape) => textOf(shape) !== textOf(target) && moveBox(this.#targets, target, shape));
  }

  #saveArea(outline: Point[]): void {
    this.choose('area');
    this.#areas.draw(outline);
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
    const { box } = uprightAbout(cornersOf([x - across, y - down, x + across, y + down]), this.#map.scene);
    if (box.join() !== selected?.box.join()) this.#targets.selectUnsaved(draftAt(box));
  }

  #gripAt(point: Point): Grip | 'knob' | undefined {
    const { selected } = this.#targets;
    const stalk = selected && this.knobOf(selected);
    if (!stalk || this.#drawsLines || this.tool === 'area' || this.#pending) return undefined;
    if (this.#isNear(stalk[1], point, 1.5)) return 'knob';
    const [depths, reach] = [depthsIn(selected, point), this.#reach];
    if (Math.min(...depths) <= -reach) return undefined;
    // The middle of a narrow box is kept for moving it.
    const near = depths.map((depth, i) => depth < Math.min(reach, (depth + depths[(i + 2) % 4]) / 4));
    if (near.includes(true)) return near;
    // With a tool for boxes, a drag inside a box draws another.
    if (this.tool !== 'select') return undefined;
    // A drag inside a box that fills the view is meant to pan.
    const [{ box }, seen] = [selected, this.#map.frame.box];
    return box.some((edge, i) => edge > seen[i % 2] && edge < seen[(i % 2) + 2]) ? box.map(() => true) : undefined;
  }

  #dragFrom({ coordinate, originalEvent }: MapBrowserEvent): Drag | undefined {
    // Between the clicks of a gesture, a drag pans.
    if (this.#pending) return undefined;
    const from = flipped(coordinate);
    const [target, grip, { scene }] = [this.#targets.selected, this.#gripAt(from), this.#map];
    if (!target || !grip || originalEvent.shiftKey)
      return this.tool !== 'select' || originalEvent.shiftKey ? this.#toolDrag(from) : undefined;

    const { middle } = axesOf(target);
    const angleAt = (point: Point): number => Math.atan2(point[1] - middle[1], point[0] - middle[0]);
    const shapeAt = (point: Point): Shape => {
      if (grip === 'knob') return turnedBy(target, angleAt(point) - angleAt(from), scene);
      const step = stepFrom(from, point);
      return grip.every(Boolean) ? moved(target, step, scene) : resized(target, grip, step, scene);
    };
    return { to: (point) => (this.dragged = shapeAt(point)), end: () => this.#move(target) };
  }

  #toolDrag(from: Point): Drag {
    const to = (point: Point): void => void (this.line = [from, point]);
    switch (this.tool) {
      case 'ruler':
        return { to };
      case 'range':
        return { to, end: () => this.#setRange(this.line!) };
      case 'oriented':
        return { to, end: () => this.#widthDrag(...this.line!) };
      case 'area':
        return {
          to: (point) => (this.polygon = cornersOf(boxAround([from, point]))),
          // A click that slips is still the first corner.
          end: () =>
            this.#isNear(this.polygon![0], this.polygon![2], 2)
              ? this.#outlineDrag(from)
              : this.#saveArea(this.polygon!),
        };
      default:
        return this.#boxDrag((point) => uprightAbout([from, point], this.#map.scene));
    }
  }

  #boxDrag(shapeAt: (point: Point) => Shape): Drag {
    return {
      to: (point) => (this.dragged = shapeAt(point)),
      end: () => this.#drop((shape) => drawBox(this.#targets, shape)),
    };
  }

  #widthDrag(from: Point, to: Point): Drag {
    if (this.#isNear(from, to)) return this.#toolDrag(from);
    this.line = undefined;
    const drag = this.#boxDrag((point) => orientedAlong(from, to, point, this.#map.scene));
    drag.to(to);
    return drag;
  }

  /** Each click sets a corner. One on the first corner, or a second on the last, closes the outline. */
  #outlineDrag(first: Point): Drag {
    this.polygon = [first, first];
    const drag: Drag = {
      to: (point) => (this.polygon = this.polygon!.with(-1, point)),
      end: () => {
        const [corners, point] = [this.polygon!.slice(0, -1), this.polygon!.at(-1)!];
        if (![first, corners.at(-1)!].some((corner) => this.#isNear(corner, point)))
          this.polygon = [...corners, point, point];
        else if (corners.length > 2) return this.#saveArea(corners);
        return drag;
      },
    };
    return drag;
  }
}
