import { goTo, place } from '../core/navigation.svelte.ts';

export function reviewCandidate(version: number): void {
  place().candidate = version;
  goTo('update');
}
