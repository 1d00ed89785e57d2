import type { AreaKind, Polygon } from '../../src-preload/shared/areas.ts';
import { boxAround } from '../../src-preload/shared/oriented-box.ts';
import type { Box } from '../../src-preload/shared/terms.ts';
import type { PlacedArea } from './scene-areas.svelte.ts';
import type { SceneMap } from './scene-map.svelte.ts';

/** The picture is dark under either theme, so these are the dark theme's accent, warning and good. */
export const AREA_COLOURS: Record<AreaKind, string> = {
  search: '#6db6ff',
  'leave-out': '#eec35e',
  reviewed: '#58d0c0',
};

/** Over ground that is not searched. It is tinted, since dark water would show no dimming. */
const VEIL = { colour: '#3a2f14', opacity: 0.5 };

interface Traced {
  path: Path2D;
  box: Box;
}

const traced = new WeakMap<Polygon, Traced>();

function trace(polygon: Polygon): Traced {
  if (!traced.has(polygon)) {
    const path = new Path2D();
    for (const ring of polygon) {
      path.moveTo(...ring.at(-1)!);
      for (const [x, y] of ring) path.lineTo(x, y);
    }
    traced.set(polygon, { path, box: boxAround(polygon.flat()) });
  }
  return traced.get(polygon)!;
}

export function drawAreas(canvas: HTMLCanvasElement, map: SceneMap, areas: PlacedArea[], pointedId?: number): void {
  const { box: seen, resolution } = map.frame;
  const scale = devicePixelRatio / resolution;
  canvas.width = Math.round((seen[2] - seen[0]) * scale);
  canvas.height = Math.round((seen[3] - seen[1]) * scale);
  const context = canvas.getContext('2d')!;
  context.setTransform(scale, 0, 0, scale, -seen[0] * scale, -seen[1] * scale);
  context.rect(0, 0, map.scene.width, map.scene.height);
  context.clip();

  const isInView = ({ box }: Traced): boolean =>
    box[2] > seen[0] && box[0] < seen[2] && box[3] > seen[1] && box[1] < seen[3];
  const shown = areas.flatMap(({ polygons, ...area }) =>
    polygons ? { ...area, parts: polygons.map(trace).filter(isInView) } : [],
  );
  const fill = (kind: AreaKind, operation: GlobalCompositeOperation): void => {
    context.globalCompositeOperation = operation;
    for (const area of shown) if (area.kind === kind) for (const { path } of area.parts) context.fill(path, 'evenodd');
  };
  context.fillStyle = VEIL.colour;
  if (shown.some(({ kind }) => kind === 'search')) context.fill();
  fill('search', 'destination-out');
  fill('leave-out', 'source-over');
  // It is thinned only now, so that it is no darker where areas overlap.
  Object.assign(context, { globalCompositeOperation: 'destination-in', globalAlpha: VEIL.opacity }).fill();

  Object.assign(context, { globalCompositeOperation: 'source-over', globalAlpha: 1, lineJoin: 'round' });
  for (const { id, kind, parts } of shown) {
    context.strokeStyle = AREA_COLOURS[kind];
    context.lineWidth = (id === pointedId ? 4 : 1.5) * resolution;
    for (const { path } of parts) context.stroke(path);
  }
}
