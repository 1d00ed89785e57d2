// Which of a scene's targets would teach the model the most.
import { groups, sort } from 'd3-array';
import type { SceneTarget } from '../contract/scenes.ts';
import { classIdOf, decisionOf, possibleIdOf } from './target-list.ts';

/** Few enough to look at each, as one must: they are the ones on which the model is likeliest to be wrong. */
const SUGGESTIONS = 12;

/**
 * Uncertainty sampling, spread over the classes. Each class in turn, from the one with the fewest training chips, gives
 * the target whose fit lies nearest the threshold of "unknown". Unknown targets take their turn as a class with no chips.
 */
export function suggestionsAmong(targets: SceneTarget[], trainingChipsOf: (classId: number) => number): SceneTarget[] {
  const untaught = targets.filter(
    (target) => target.prediction && !target.teaches && ['open', 'accepted'].includes(decisionOf(target)),
  );
  const offers = groups(untaught, (target) => classIdOf(target) ?? possibleIdOf(target)).flatMap(([classId, alike]) =>
    sort(alike, ({ prediction }) => Math.abs(prediction!.known))
      // The half of a class that fits it better shows the model little that it lacks.
      .slice(0, classId === null ? alike.length : Math.ceil(alike.length / 2))
      .map((target, turn) => ({ target, turn, chips: classId === null ? 0 : trainingChipsOf(classId) })),
  );
  offers.sort((one, other) => one.turn - other.turn || one.chips - other.chips || one.target.id - other.target.id);
  return offers.slice(0, SUGGESTIONS).map(({ target }) => target);
}
