// Marks are drawn straight on to a canvas: tens of thousands of vector features would stall every zoom.
import type { ClassSummary } from '../../src-preload/contract/chips.ts';
import { classColour, classes } from '../core/classes.svelte.ts';
import { classIdOf, isUnknown, type Mark } from './marks.ts';
import type { SceneMap } from './scene-map.svelte.ts';

/** For a mark with no class. No class has this colour, and it stands out from any grey. */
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

const classOf = (mark: Mark): ClassSummary | undefined => classes.byId.get(classIdOf(mark) ?? -1);

/** A question mark tells a prediction from a label. */
function captionOf(mark: Mark): string {
  const name = classOf(mark)?.name;
  if (name === undefined) return mark.remark ?? (isUnknown(mark) ? 'unknown' : '');
  const short =
    name.length > NAME.maxLength ? `${name.slice(0, NAME.maxLength / 2)}…${name.slice(-NAME.maxLength / 2)}` : name;
  return mark.state === 'labelled' ? short : `${short}?`;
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
export function drawMarks(
  canvas: HTMLCanvasElement,
  { box: seen, resolution }: SceneMap['frame'],
  marks: Mark[],
  palette: Map<number | null, string>,
): void {
  const scale = devicePixelRatio / resolution;
  canvas.width = Math.round((seen[2] - seen[0]) * scale);
  canvas.height = Math.round((seen[3] - seen[1]) * scale);
  const context = canvas.getContext('2d')!;
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = NAME.font;

  const inView = marks.filter(
    ({ box }) => box[2] > seen[0] && box[0] < seen[2] && box[3] > seen[1] && box[1] < seen[3],
  );
  let inUse = '';
  for (const mark of inView) {
    const { box, state } = mark;
    const [x, y] = [(box[0] - seen[0]) / resolution, (box[1] - seen[1]) / resolution];
    const [width, height] = [(box[2] - box[0]) / resolution, (box[3] - box[1]) / resolution];
    const colour =
      state === 'dismissed' || mark.remark ? DISMISSED_COLOUR : (palette.get(classIdOf(mark)) ?? UNNAMED_COLOUR);
    if (colour !== inUse) context.fillStyle = inUse = colour;
    const length = Math.max(width, height);
    if (length < MIN_BOX_PX || inView.length > MAX_BOXES) {
      const [left, top] = [Math.round(x + (width - DOT_PX) / 2), Math.round(y + (height - DOT_PX) / 2)];
      if (state === 'labelled') context.fillRect(left, top, DOT_PX, DOT_PX);
      else {
        context.fillRect(left, top + (DOT_PX >> 1), DOT_PX, 1);
        context.fillRect(left + (DOT_PX >> 1), top, 1, DOT_PX);
      }
      continue;
    }
    // A dark line beneath keeps the colour in sight on bright clutter.
    context.setLineDash([]);
    [context.strokeStyle, context.lineWidth] = ['#0009', 3.5];
    context.strokeRect(x, y, width, height);
    context.strokeStyle = colour;
    context.lineWidth = state === 'labelled' ? 2 : 1.5;
    context.setLineDash(state === 'labelled' ? [] : length < MIN_NAMED_PX ? [2, 2] : [5, 3]);
    context.strokeRect(x, y, width, height);

    const caption = inView.length <= MAX_NAMED && length >= MIN_NAMED_PX && captionOf(mark);
    if (!caption) continue;
    context.fillStyle = state === 'labelled' ? colour : '#000c';
    context.fillRect(x - 1, y - NAME.height - 1, context.measureText(caption).width + 2 * NAME.padding, NAME.height);
    context.fillStyle = state === 'labelled' ? '#000' : colour;
    context.fillText(caption, x - 1 + NAME.padding, y - 1 - NAME.padding);
    context.fillStyle = colour;
  }
}
