// Why a geometry may be to blame for "unknown", and what to do about it.
import type { Geometry } from '../../src-preload/shared/terms.ts';
import { counted } from '../../src-preload/shared/words.ts';
import { warpOf, type Frame } from './frame.ts';

/** A class's detail is lost in pixels that are this many times the size of its own. */
const MAX_COARSENING = 2.5;

/** Beyond this, shadows and layover differ by more than a warp makes good. */
const MAX_DEPRESSION_GAP_DEG = 20;

/** Where only one side's depression is known, any other lies near enough to one below this. */
const STEEP_DEG = 25;

const MAX_NAMED = 3;

type Field = 'rangeDirection' | 'spacingM' | 'depressionDeg';

/** How the analyst sets a field of the imagery, and of a class, in one interface. */
export type Remedies = Record<'ofImagery' | 'ofClass', (field: Field) => string>;

export interface LearnedFrame {
  name: string;
  frames: Frame[];
}

const metres = (value: number): string => `${Number(value.toPrecision(3))} m`;

function namesOf(classes: LearnedFrame[]): string {
  const names = classes.slice(0, MAX_NAMED).map(({ name }) => name);
  const rest = classes.length > MAX_NAMED ? [counted(classes.length - MAX_NAMED, 'other class', 'other classes')] : [];
  return `${new Intl.ListFormat('en-GB').format([...names, ...rest])} ${classes.length > 1 ? 'were' : 'was'} learned`;
}

/** Each cause that may hold for imagery of this geometry, with its remedy. It is for when answers are "unknown". */
export function geometryAdvice(
  geometry: Geometry,
  classes: LearnedFrame[],
  { ofImagery, ofClass }: Remedies,
): string[] {
  const { rangeDirection, spacingM, depressionDeg } = geometry;
  const about = (applies: (frame: Frame) => unknown, advice: (learned: string) => string): string | undefined => {
    const some = classes.filter(({ frames }) => frames.every(applies));
    return some.length > 0 ? advice(namesOf(some)) : undefined;
  };
  const learnAgain = 'Label a few targets in this imagery, and update the model.';
  const spacing = spacingM && metres(Math.max(spacingM.x, spacingM.y));
  const depression = depressionDeg && `${Math.round(depressionDeg)}°`;
  const causes = [
    rangeDirection === undefined &&
      `Nothing gives the range direction, so shadows are assumed to fall upwards. If they fall another way, that may be why targets are unknown. ${ofImagery('rangeDirection')}`,
    about(
      (frame) => !spacing && frame.rangeSpacingM,
      (learned) =>
        `Nothing gives the pixel spacing, so it is assumed to be that at which ${learned}. If it differs, that may be why targets are unknown. ${ofImagery('spacingM')}`,
    ),
    about(
      (frame) => spacing && !frame.rangeSpacingM,
      (learned) =>
        `${learned} with no pixel spacing, so these ${spacing} pixels cannot be matched, which may be why targets are unknown. ${ofClass('spacingM')}`,
    ),
    about(
      (frame) => {
        const { crossRange, range } = warpOf(geometry, { ...frame, zoom: 1 });
        return Math.min(crossRange, range) < 1 / MAX_COARSENING;
      },
      (learned) =>
        `${learned} from much finer pixels than these of ${spacing}, which may be why targets are unknown. ${learnAgain}`,
    ),
    about(
      (frame) => !depressionDeg && (frame.depressionDeg ?? 0) > STEEP_DEG,
      (learned) =>
        `Nothing gives the depression, so it is assumed to be that at which ${learned}. If it differs, that may be why targets are unknown. ${ofImagery('depressionDeg')}`,
    ),
    about(
      (frame) => (depressionDeg ?? 0) > STEEP_DEG && !frame.depressionDeg,
      (learned) =>
        `${learned} with no depression, so this ${depression} cannot be matched, which may be why targets are unknown. ${ofClass('depressionDeg')}`,
    ),
    about(
      (frame) => Math.abs((depressionDeg ?? NaN) - (frame.depressionDeg ?? NaN)) > MAX_DEPRESSION_GAP_DEG,
      (learned) =>
        `${learned} at a depression far from this ${depression}, which may be why targets are unknown. ${learnAgain}`,
    ),
  ];
  return causes.filter((cause) => typeof cause === 'string');
}
