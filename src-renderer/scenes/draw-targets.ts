// Targets are drawn straight on to a canvas: tens of thousands of vector features would stall every zoom.
import { least } from 'd3-array';
import type { ClassSummary } from '../../src-preload/contract/chips.ts';
import type { SceneTarget } from '../../src-preload/contract/scenes.ts';
import { classColour, classes } from '../core/classes.svelte.ts';
import { DECISION_WORDS } from '../labelling/words.ts';
import { classIdOf, isUnknown, possibleIdOf } from '../../src-preload/shared/target-list.ts';
import type { Point, SceneMap } from './scene-map.svelte.ts';

/** For a target with no class. No class has this colour, and it stands out from any grey. */
const UNNAMED_COLOUR = '#ff5470';
const DISMISSED_COLOUR = '#9ba7b7';

/** A smaller box is drawn as a dot, as all are where more are in view than could be told apart. */
const MIN_BOX_PX = 6;
const DOT_PX = 5;
const MAX_BOXES = 3000;

/** Names are written only over boxes this long, and only while few are in view. */
const MIN_NAMED_PX = 20;
const MAX_NAMED = 200;
const NAME = { font: '500 11px "Inter Variable", sans-serif', height: 15, padding: 4, maxLength: 24 };

const isSetAside = ({ decision }: SceneTarget): boolean => decision !== 'open' && decision !== 'labelled';

const classOf = (target: SceneTarget): ClassSummary | undefined => classes.byId.get(classIdOf(target) ?? -1);

/** A question mark tells a prediction from a label. */
function captionOf(target: SceneTarget): string {
  const possible = classes.byId.get(possibleIdOf(target) ?? -1);
  const name = (classOf(target) ?? possible)?.name ?? target.proposedClass ?? undefined;
  if (isSetAside(target)) return DECISION_WORDS[target.decision].toLowerCase();
  if (name === undefined) return isUnknown(target) ? 'unknown' : '';
  const short =
    name.length > NAME.maxLength ? `${name.slice(0, NAME.maxLength / 2)}…${name.slice(-NAME.maxLength / 2)}` : name;
  if (possible) return `possibly ${short}`;
  return target.decision === 'labelled' ? short : `${short}?`;
}

/** A canvas cannot read the theme's tokens, so each is resolved through the canvas element's own style. */
export function paletteOf(canvas: HTMLCanvasElement): Map<number | null, string> {
  return new Map(
    [...classes.byId.values()].map((entry) => {
      canvas.style.color = classColour(entry);
      return [entry.id, getComputedStyle(canvas).color];
    }),
  );
}

/** Labels are solid, and what is still to be decided is dashed. As dots, they are squares and crosses. */
export function drawTargets(
  canvas: HTMLCanvasElement,
  { box: seen, resolution }: SceneMap['frame'],
  targets: SceneTarget[],
  palette: Map<number | null, string>,
): void {
  const scale = devicePixelRatio / resolution;
  canvas.width = Math.round((seen[2] - seen[0]) * scale);
  canvas.height = Math.round((seen[3] - seen[1]) * scale);
  const context = canvas.getContext('2d')!;
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = NAME.font;

  const inView = targets.filter(
    ({ box }) => box[2] > seen[0] && box[0] < seen[2] && box[3] > seen[1] && box[1] < seen[3],
  );
  const onScreen = ([x, y]: number[]): Point => [(x - seen[0]) / resolution, (y - seen[1]) / resolution];
  let inUse = '';
  for (const target of inView) {
    const { box, corners, decision } = target;
    const [x, y] = onScreen(box);
    const [width, height] = [(box[2] - box[0]) / resolution, (box[3] - box[1]) / resolution];
    const colour = isSetAside(target) ? DISMISSED_COLOUR : (palette.get(classIdOf(target)) ?? UNNAMED_COLOUR);
    if (colour !== inUse) context.fillStyle = inUse = colour;
    const length = Math.max(width, height);
    if (length < MIN_BOX_PX || inView.length > MAX_BOXES) {
      const [left, top] = [Math.round(x + (width - DOT_PX) / 2), Math.round(y + (height - DOT_PX) / 2)];
      if (decision === 'labelled') context.fillRect(left, top, DOT_PX, DOT_PX);
      else {
        context.fillRect(left, top + (DOT_PX >> 1), DOT_PX, 1);
        context.fillRect(left + (DOT_PX >> 1), top, 1, DOT_PX);
      }
      continue;
    }
    // A dark line beneath keeps the colour in sight on bright clutter.
    context.beginPath();
    if (corners) for (const corner of corners) context.lineTo(...onScreen(corner));
    else context.rect(x, y, width, height);
    context.closePath();
    context.setLineDash([]);
    [context.strokeStyle, context.lineWidth] = ['#0009', 3.5];
    context.stroke();
    context.strokeStyle = colour;
    context.lineWidth = decision === 'labelled' ? 2 : 1.5;
    context.setLineDash(decision === 'labelled' ? [] : length < MIN_NAMED_PX ? [2, 2] : [5, 3]);
    context.stroke();

    const caption = inView.length <= MAX_NAMED && length >= MIN_NAMED_PX && captionOf(target);
    if (!caption) continue;
    context.fillStyle = decision === 'labelled' ? colour : '#000c';
    // The corner of the upright box may be far from an oriented one, and over its neighbour.
    const [left, top] = corners ? onScreen(least(corners, (corner) => corner[1])!) : [x, y];
    context.fillRect(
      left - 1,
      top - NAME.height - 1,
      context.measureText(caption).width + 2 * NAME.padding,
      NAME.height,
    );
    context.fillStyle = decision === 'labelled' ? '#000' : colour;
    context.fillText(caption, left - 1 + NAME.padding, top - 1 - NAME.padding);
    context.fillStyle = colour;
  }
}
