// What changed between passes, in the same words on screen, on the command line and in a briefing.
import type { ChangeKind, ComparisonSummary } from '../contract/sites.ts';
import { count } from './words.ts';

/** In the order in which they are listed. */
export const CHANGE_WORDS: Record<ChangeKind, string> = {
  arrived: 'arrived',
  departed: 'departed',
  'changed-class': 'changed class',
  unclear: 'unclear',
  unchanged: 'stayed',
  'not-covered': 'not covered',
  'not-searched': 'not searched',
};

export const CHANGE_KINDS = Object.keys(CHANGE_WORDS) as ChangeKind[];

/** "2 arrived, 6 departed, 40 stayed". */
export function tallyText(tally: ComparisonSummary['tally']): string {
  const parts = CHANGE_KINDS.flatMap((kind) => (tally[kind] ? `${count(tally[kind])} ${CHANGE_WORDS[kind]}` : []));
  return parts.join(', ') || 'no targets';
}

const GUIDES = { both: 'the ground and the targets', ground: 'the ground', targets: 'the targets' };

export function registrationText({ registration: { offset, by }, inMetres }: ComparisonSummary): string {
  if (by === 'nothing')
    return 'Not co-registered: the passes show nothing in common, so their stated positions are used.';
  return `Co-registered by ${GUIDES[by]}: the passes were ${Math.hypot(...offset).toFixed(1)} ${inMetres ? 'm' : 'pixels'} apart.`;
}

/** Why these changes should be checked by eye. */
export function doubtsOf({ registration, withPixels, searched }: ComparisonSummary): string[] {
  return [
    !searched && 'Until both passes have been searched, what arrived or departed is not known.',
    registration.doubtful && 'The passes may fit together in another way. Flicker between them to check.',
    !withPixels && 'A file is away, so the passes were compared by their targets and footprints alone.',
  ].filter((doubt) => typeof doubt === 'string');
}
