// What the guide says. The project's state ticks off each step, so an undo or a rollback goes back to it.
import type { DemoProgress } from '../../src-preload/contract/scatterers.ts';
import { counted } from '../../src-preload/shared/words.ts';
import { currentWorkspace, goTo } from '../core/navigation.svelte.ts';
import { session, showScene } from '../scenes/session.svelte.ts';

/** With a fifth set aside for the test, this leaves enough to cover most aspects. */
const ENOUGH_LABELS = 25;

/** Where a step is taken. Until that is shown, the guide has a button that leads there. */
interface Place {
  title: string;
  isShown: boolean;
  show: () => void;
}

interface Advice {
  text: string;
  place: Place;
}

interface Step extends Advice {
  title: string;
  done: boolean;
}

function scenePlace({ sceneId, laterSceneId }: DemoProgress, day: 1 | 2, kind: 'any' | 'unknown' = 'any'): Place {
  const id = day === 1 ? sceneId : laterSceneId;
  const isOpen = currentWorkspace() === 'scenes' && (session().sceneId ?? sceneId) === id;
  return {
    title: kind === 'any' ? `Open day ${day}` : 'List the unknowns',
    isShown: id === null || (isOpen && (kind === 'any' || session().filter.kind === kind)),
    show: () => {
      Object.assign(session().filter, { kind, state: kind === 'any' ? 'all' : 'open' });
      session().panel = 'targets';
      showScene(id!);
    },
  };
}

export function stepsOf(progress: DemoProgress): Step[] {
  const { newType, unknown, labelled, trained, approved, recognised } = progress;
  const isTrained = trained + approved > 0;
  const wanted = Math.min(unknown || Infinity, ENOUGH_LABELS);
  const unknowns = scenePlace(progress, 1, 'unknown');
  const update = { title: 'Go to Update', isShown: currentWorkspace() === 'update', show: () => goTo('update') };
  return [
    {
      title: 'Detect',
      done: unknown + labelled > 0 || isTrained,
      text: 'The live model knows four types of vehicle. Press Detect to find and name what is in this simulated scene.',
      place: scenePlace(progress, 1),
    },
    {
      title: labelled > 0 && labelled < wanted && !isTrained ? `Label ${labelled}/${wanted}` : 'Label',
      done: labelled >= wanted || isTrained,
      text: unknowns.isShown
        ? `Press J to look through them. Then open “All listed”, on the right, choose “Label as…” and call them ${newType}.`
        : `The model calls ${counted(unknown, 'target')} unknown. They are a type that it has never seen.`,
      place: unknowns,
    },
    {
      title: 'Train',
      done: isTrained,
      text: 'Train a candidate. Only the new class is learned, and the four old ones stay exactly as they are.',
      place: update,
    },
    {
      title: 'Review',
      done: approved > 0,
      text: 'Compare the candidate with the live model; any cell of a matrix opens its chips. If you agree, approve it.',
      place: update,
    },
    {
      title: 'Recognise',
      done: recognised > 0,
      text: 'The new type is live. Day 2 is a scene that the model has never seen: press Detect there.',
      place: scenePlace(progress, 2),
    },
  ];
}

export function endingOf(progress: DemoProgress): Advice {
  return {
    text: `That is the whole loop: the model finds ${counted(progress.recognised, 'vehicle')} of the new type on day 2. Press J and then O to see a target's scattering centres.`,
    place: scenePlace(progress, 2),
  };
}
