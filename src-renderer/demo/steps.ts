// What the guide says. The project's state ticks off each step, so an undo or a rollback goes back to it.
import type { DemoProgress } from '../../src-preload/contract/scatterers.ts';
import { counted } from '../../src-preload/shared/words.ts';
import { currentWorkspace, goTo } from '../core/navigation.svelte.ts';
import { session, showScene } from '../scenes/session.svelte.ts';
import { siteState } from '../sites/state.svelte.ts';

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

function scenePlace(
  { sceneId, laterSceneId, farmSceneId }: DemoProgress,
  day: 1 | 2 | 3,
  kind: 'any' | 'unknown' = 'any',
): Place {
  const id = [sceneId, laterSceneId, farmSceneId][day - 1];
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

const updatePlace = (): Place => ({
  title: 'Go to Update',
  isShown: currentWorkspace() === 'update',
  show: () => goTo('update'),
});

const sitePlace = (): Place => ({
  title: 'Go to Sites',
  isShown: currentWorkspace() === 'sites',
  show: () => goTo('sites'),
});

function recogniserSteps(progress: DemoProgress): Step[] {
  const { newType, unknown, labelled, trained, approved, recognised } = progress;
  const isTrained = trained + approved > 0;
  const wanted = Math.min(unknown || Infinity, ENOUGH_LABELS);
  const unknowns = scenePlace(progress, 1, 'unknown');
  const update = updatePlace();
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
    {
      title: 'Compare',
      done: recognised > 0 && siteState().changeId !== undefined,
      text: sitePlace().isShown
        ? 'Day 2 lay metres out, and has been co-registered. Press J to see each change before and after, and B to blink.'
        : `The model finds ${counted(recognised, 'vehicle')} of the new type. The two days are passes over one site: see what changed.`,
      place: sitePlace(),
    },
  ];
}

function detectorSteps(progress: DemoProgress): Step[] {
  const { foundByCfar, foundByDetector, detectorsTrained, detectorsApproved } = progress;
  const isTrained = detectorsTrained + detectorsApproved > 0;
  return [
    {
      title: 'Detect in clutter',
      done: foundByCfar > 0 || isTrained,
      text: 'On day 3 the vehicles stand among sheds, pylons and trees. Press Detect, and see what the CFAR makes of those.',
      place: scenePlace(progress, 3),
    },
    {
      title: 'Teach',
      done: isTrained,
      text: 'The CFAR takes anything bright. The surveyed farms have their vehicles boxed: tick “Teach the detector too”, and train for a minute or two.',
      place: updatePlace(),
    },
    {
      title: 'Review',
      done: detectorsApproved > 0,
      text: 'The detector is measured beside the CFAR, on a farm that it never saw. If you agree, approve it.',
      place: updatePlace(),
    },
    {
      title: 'Detect again',
      done: foundByDetector > 0,
      text: 'The learned detector is live. Press Detect on day 3 again.',
      place: scenePlace(progress, 3),
    },
  ];
}

export function stepsOf(progress: DemoProgress): Step[] {
  return progress.farmSceneId === null ? recogniserSteps(progress) : detectorSteps(progress);
}

export function endingOf(progress: DemoProgress): Advice {
  if (progress.farmSceneId !== null) {
    return {
      text: `The learned detector finds ${counted(progress.foundByDetector, 'target')}, each with its length, width and heading. In your own scenes, it learns from what you box, accept and dismiss.`,
      place: scenePlace(progress, 3),
    };
  }
  return {
    text: 'That is the whole loop. To hand it on, press Export, and save the briefing.',
    place: sitePlace(),
  };
}
