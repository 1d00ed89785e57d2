// How each kind of change looks, in the list and over the passes.
import type { Change, ChangeKind } from '../../src-preload/contract/sites.ts';
import { distance, type GroundGrid } from '../../src-preload/shared/ground-grid.ts';
import type { Point } from '../../src-preload/shared/terms.ts';
import { classes } from '../core/classes.svelte.ts';
import { centreOf } from '../../src-preload/shared/boxes.ts';

/** `colour` is for the picture, which is always dark. */
export const LOOKS: Record<ChangeKind, { sign: string; tone: string; colour: string; meaning: string }> = {
  arrived: { sign: '+', tone: 'good', colour: '#58d0c0', meaning: 'The earlier pass shows empty ground here.' },
  departed: { sign: '−', tone: 'bad', colour: '#ff9468', meaning: 'The later pass shows empty ground here.' },
  'changed-class': {
    ...{ sign: '≠', tone: 'accent', colour: '#6db6ff' },
    meaning: 'Another class stands here. If it is the same object, label it.',
  },
  unclear: {
    ...{ sign: '?', tone: 'warn', colour: '#eec35e' },
    meaning: 'One pass has no target here, yet shows something bright. Box that in Scenes if the detector missed it.',
  },
  unchanged: { sign: '=', tone: '', colour: '#c9d2de', meaning: 'It is in both passes.' },
  'not-covered': { sign: '·', tone: '', colour: '#9ba7b7', meaning: 'The other pass does not cover this ground.' },
  'not-searched': { sign: '·', tone: '', colour: '#9ba7b7', meaning: 'The other pass has not been searched.' },
};

export const MOVES: ChangeKind[] = ['arrived', 'departed', 'changed-class', 'unclear'];

export const classNameOf = (classId: number | null): string => classes.byId.get(classId ?? -1)?.name ?? 'No class';

export interface Mark extends Change {
  /** On the site's ground. */
  at: Point;
  radiusM: number;
  /** Otherwise its class is the model's, in at least one pass. */
  isConfirmed: boolean;
}

export const idsOf = ({ fromId, toId }: Change): number[] => [fromId, toId].filter((id) => id !== null);

export function marksOf(
  { changes, confirmedIds }: { changes: Change[]; confirmedIds: number[] },
  earlier: GroundGrid,
  later: GroundGrid,
): Mark[] {
  const confirmed = new Set(confirmedIds);
  return changes.map((change) => {
    const [grid, { box }] = [change.toId === null ? earlier : later, change];
    const at = grid.toGround(centreOf(box));
    const isConfirmed = idsOf(change).every((id) => confirmed.has(id));
    return { ...change, at, radiusM: distance(at, grid.toGround([box[0], box[1]])), isConfirmed };
  });
}

const LEAST_RADIUS_PX = 5;
const NAMED_RADIUS_PX = 14;
const MAX_NAMED = 60;

/** A ring is whole where this pass has the target, and dashed where only the other has. */
export function drawMarks(
  context: CanvasRenderingContext2D,
  marks: Mark[],
  side: 'fromId' | 'toId',
  selected: Mark | undefined,
  toScreen: (point: Point) => Point,
  resolution: number,
): void {
  const [width, height] = [context.canvas.width, context.canvas.height].map((px) => px / devicePixelRatio);
  const inView = marks
    .map((mark) => ({
      mark,
      centre: toScreen(mark.at),
      radius: Math.max(mark.radiusM / resolution + 3, LEAST_RADIUS_PX),
    }))
    .filter(({ centre: [x, y], radius }) => x > -radius && y > -radius && x < width + radius && y < height + radius);
  context.font = '600 11px "Inter Variable", sans-serif';
  context.textAlign = 'center';
  for (const { mark, centre, radius } of inView.reverse()) {
    const [{ sign, colour }, isMove] = [LOOKS[mark.change], MOVES.includes(mark.change)];
    const ring = (more: number, style: string, lineWidth: number, dash: number[] = []): void => {
      Object.assign(context, { strokeStyle: style, lineWidth }).setLineDash(dash);
      context.beginPath();
      context.arc(...centre, radius + more, 0, 2 * Math.PI);
      context.stroke();
    };
    if (isMove) ring(0, '#000a', 4);
    ring(0, isMove ? colour : `${colour}70`, isMove ? 2 : 1, mark[side] === null ? [4, 4] : []);
    if (mark === selected) ring(4, '#fff', 1.5);

    const isNamed = inView.length <= MAX_NAMED && mark[side] !== null;
    const classId = side === 'fromId' ? (mark.formerClassId ?? mark.classId) : mark.classId;
    const name = classNameOf(classId).slice(0, 24) + (mark.isConfirmed ? '' : '?');
    const caption = [isMove && sign, isNamed && classId !== null && name].filter(Boolean).join(' ');
    if (!caption || radius < NAMED_RADIUS_PX) continue;
    const [x, y, half] = [centre[0], centre[1] - radius - 8, context.measureText(caption).width / 2 + 4];
    context.fillStyle = '#000c';
    context.fillRect(x - half, y - 12, 2 * half, 15);
    context.fillStyle = colour;
    context.fillText(caption, x, y);
  }
}
