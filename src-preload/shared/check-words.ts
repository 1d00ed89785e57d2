import type { ProjectCheck } from '../contract/app.ts';
import { PROJECT_EXTENSION } from './constants.ts';
import { counted } from './words.ts';

export const checkSummary = ({ chips, versions, damage }: ProjectCheck): string =>
  damage.length === 0
    ? `Nothing is damaged: ${counted(chips, 'chip')} and ${counted(versions, 'model version')} were read whole.`
    : 'The project is damaged. Restore it from an earlier backup.';

export const lostSceneText = ({ path, state }: ProjectCheck['lostScenes'][number]): string =>
  `The scene ${path} ${state === 'missing' ? 'is no longer there' : 'has changed'}.`;

/** With the time in UTC, so that backups sort in order. */
export const backupName = (projectName: string): string =>
  `${projectName}-${new Date().toISOString().replace(/[-:]|\.\d+/g, '')}.${PROJECT_EXTENSION}`;
