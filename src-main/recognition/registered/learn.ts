import { group, least, range, sum } from 'd3-array';
import { UserError } from '../../errors.ts';
import { groupsOf } from '../../grouping/groups.ts';
import { frameOf, warpOf, type Frame } from '../../preprocess/frame.ts';
import { descriptorsOf } from '../descriptor/descriptor.ts';
import { chosenAmong, exemplarsOf, joinedExemplars } from '../descriptor/exemplars.ts';
import type { TrainingChip, TrainingInput } from '../recogniser.ts';
import {
  appearancesOf,
  type Appearance,
  type CalibratedViews,
  type RegisteredClass,
  type StoredClass,
} from './class-model.ts';
import type { RegisteredSettings } from './settings.ts';
import { joinedViews, learnViews } from './views.ts';
import { zoomsFor } from './zoom.ts';

/** Warping by more than this ratio blurs a chip or misplaces its returns, so such chips get views of their own. */
const MAX_WARP = 1.2;
const MAX_GEOMETRIES = 4;

/** The greatest ratio by which a frame, at no zoom, stretches a chip or its shadow. */
function strainOf({ geometry }: TrainingChip, frame: Frame): number {
  const { crossRange, range, shadow } = warpOf(geometry, { ...frame, zoom: 1 });
  return Math.max(...[crossRange, range, shadow].map((ratio) => Math.max(ratio, 1 / ratio)));
}

const geometryKeyOf = (frame: Frame): string =>
  JSON.stringify([frame.plane, frame.depressionDeg, frame.crossRangeSpacingM, frame.rangeSpacingM]);

/** The places of the chips of each sensor and depression. Earlier frames take the chips that suit them. */
function byGeometry(chips: TrainingChip[], earlier: Frame[]): Map<Frame, number[]> {
  const frames = [...new Map(earlier.map((frame) => [geometryKeyOf(frame), frame])).values()];
  for (;;) {
    const apart = chips.filter((chip) => frames.every((frame) => strainOf(chip, frame) > MAX_WARP));
    if (apart.length === 0 || frames.length >= MAX_GEOMETRIES) break;
    const seed = frameOf([apart[0].geometry]);
    frames.push(frameOf(apart.filter((chip) => strainOf(chip, seed) <= MAX_WARP).map(({ geometry }) => geometry)));
  }
  return group(range(chips.length), (index) => least(frames, (frame) => strainOf(chips[index], frame))!);
}

function groupNumbersOf(chips: TrainingChip[]): number[] {
  if (chips.every((chip) => chip.group === undefined)) return groupsOf(chips);
  const firsts = new Map(chips.map((chip, index) => [chip.group, index]));
  return chips.map((chip, index) => (chip.group === undefined ? index : firsts.get(chip.group)!));
}

/** What one appearance is learned from. */
interface Step {
  chips: TrainingChip[];
  groups: number[];
  frame: Frame;
  from?: Appearance;
}

function learnAppearance({ from: earlier, ...step }: Step, maxPrototypes: number): Appearance | undefined {
  const input = { ...step, maxPrototypes };
  const whole = learnViews('whole', { ...input, earlier: earlier?.whole });
  if (!whole) return earlier;
  const [chips, groups] = [
    whole.learned.map((chip) => input.chips[chip]),
    whole.learned.map((chip) => input.groups[chip]),
  ];
  const { frame } = input;
  const chosen = chosenAmong(groups);
  const exemplars = exemplarsOf(
    descriptorsOf(
      chosen.map((chip) => chips[chip]),
      frame,
    ),
    chosen.map((chip) => groups[chip]),
  );
  const returns =
    learnViews('returns', { ...input, chips, groups, earlier: earlier?.returns })?.views ?? earlier?.returns;
  return {
    frame,
    groupCount: (earlier?.groupCount ?? 0) + new Set(groups).size,
    whole: whole.views,
    ...(returns && { returns }),
    exemplars: joinedExemplars(earlier?.exemplars, exemplars),
  };
}

export function learn(input: TrainingInput<StoredClass, RegisteredSettings>): RegisteredClass {
  const { settings, isNegative, onProgress } = input;
  const earlier = input.earlier ? appearancesOf(input.earlier) : [];
  const allGroups = groupNumbersOf(input.chips);
  const steps = [
    ...byGeometry(
      input.chips,
      earlier.map(({ frame }) => frame),
    ),
  ].flatMap(([frame, places]): Step[] => {
    const [chips, groups] = [places.map((place) => input.chips[place]), places.map((place) => allGroups[place])];
    const grown = earlier.filter((one) => geometryKeyOf(one.frame) === geometryKeyOf(frame));
    return grown.length > 0
      ? grown.map((from) => ({ chips, groups, frame: from.frame, from }))
      : zoomsFor(frame, chips, { isNegative }).map((zoom) => ({ chips, groups, frame: { ...frame, zoom } }));
  });

  let done = 0;
  const learned = steps.flatMap((step) => {
    const appearance = learnAppearance(step, settings.prototypes);
    onProgress?.((done += step.chips.length) / sum(steps, ({ chips }) => chips.length));
    return appearance ?? [];
  });
  const appearances = [...earlier.filter((one) => steps.every(({ from }) => from !== one)), ...learned];
  if (appearances.length === 0 && !isNegative)
    throw new UserError('Every chip of this class is blank at its centre, so there is nothing to learn.');
  return { appearances };
}

/** Appearances of one frame are joined. `commonShare` of the other's chips taught the first too, and count once. */
export function combine(
  one: StoredClass,
  other: StoredClass,
  maxPrototypes: number,
  commonShare: number,
): RegisteredClass {
  const appearances = [...appearancesOf(one)];
  const joined = (a: CalibratedViews, b: CalibratedViews): CalibratedViews =>
    joinedViews(a, b, maxPrototypes, commonShare);
  for (const b of appearancesOf(other)) {
    const place = appearances.findIndex(
      ({ frame }) => geometryKeyOf(frame) === geometryKeyOf(b.frame) && frame.zoom === b.frame.zoom,
    );
    const a = appearances[place] as Appearance | undefined;
    if (!a) {
      appearances.push(b);
      continue;
    }
    const returns = a.returns && b.returns ? joined(a.returns, b.returns) : (a.returns ?? b.returns);
    const exemplars = joinedExemplars(a.exemplars, b.exemplars);
    appearances[place] = {
      frame: a.frame,
      groupCount: a.groupCount + (1 - commonShare) * b.groupCount,
      whole: joined(a.whole, b.whole),
      ...(returns && { returns }),
      ...(exemplars && { exemplars }),
    };
  }
  return { appearances };
}
