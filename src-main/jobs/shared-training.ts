// Training a method's shared data.
import type { Settings } from '../../src-preload/shared/terms.ts';
import type { Chip } from '../imagery/chip.ts';
import { methodNamed } from '../recognition/methods.ts';
import type { SharedData } from '../recognition/recogniser.ts';
import type { Job } from './job.ts';
import { watchTraining } from './watched-training.ts';

interface SharedTraining {
  key: string;
  method: string;
  settings: Settings;
  classes: Chip[][];
  seed: number;
}

export async function trainShared(
  { key, method, settings, classes, seed }: SharedTraining,
  report: Job['report'],
): Promise<{ data: SharedData; seconds: number }> {
  const recogniser = await methodNamed(method).load();
  const { seconds, ...watch } = watchTraining(key, 'Training the network', report);
  report('Preparing the chips');
  return { data: await recogniser.learnShared!({ classes, settings, seed, ...watch }), seconds: seconds() };
}
