// The compute process's side of the learned detector.
import { decode, type Found } from '../detection/learned/decode.ts';
import type { Detector, Network, Patch } from '../detection/learned/detector.ts';
import { STRIDE_PX } from '../detection/learned/layers.ts';
import { learnDetector, type DetectorTraining } from '../detection/learned/learn.ts';
import { outputsFor } from '../detection/learned/network.ts';
import { coreInWindow, type Tile } from '../detection/learned/tiles.ts';
import type { View } from '../detection/learned/view.ts';
import type { Job } from './job.ts';
import type { Supply } from './supply.ts';
import { watchTraining } from './watched-training.ts';

const SEED = 1;

interface DetectorOrder extends Omit<DetectorTraining, 'patches' | 'seed' | 'checkpoint' | 'pause'> {
  patchCount: number;
  checkpointKey: string;
}

export async function trainDetector(
  { patchCount, checkpointKey, ...order }: DetectorOrder,
  report: Job['report'],
  supply: Supply,
): Promise<{ detector: Detector; seconds: number }> {
  const patches: Patch[] = [];
  while (patches.length < patchCount) patches.push(...(await supply('patches', patches.length)));
  const { seconds, ...watch } = watchTraining(checkpointKey, 'Training the detector', report);
  return { detector: await learnDetector({ ...order, ...watch, patches, seed: SEED }), seconds: seconds() };
}

export function findInView({
  network,
  view,
  tile,
  minScore,
}: {
  network: Network;
  view: View;
  tile: Tile;
  minScore: number;
}): Found[] {
  return decode(outputsFor(network, view), view.width / STRIDE_PX, coreInWindow(tile), minScore);
}
