// The learned detector's times beside a peer's, worked out from short trainings.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { usualBudget } from '../../src-main/detection/learned/budget.ts';
import { readChipFile } from '../../src-main/imagery/open.ts';
import { Engines } from '../../src-main/jobs/engines.ts';
import { UNWATCHED } from '../../src-main/jobs/job.ts';
import { detect } from '../../src-main/workflows/scenes/detect.ts';
import { DetectionSettings } from '../../src-preload/shared/terms.ts';
import { dataPath, scratchFolder } from '../support/data.ts';
import { writeTiff16 } from '../support/image-writers.ts';
import { runPeer, type Benchmark } from './benchmark.ts';
import { ssdd, trainedOn } from './detector-trials.ts';

const PEER_STEPS = { timed: 500, usual: 7000 };

/** About how many ships SSDD's training scenes hold, and 20 of them. */
const TARGETS = { all: 2000, few: 44 };

/** Of each scene that the large one is tiled with. */
const SIDE = 256;

const detectorSpeed: Benchmark = async ({ report, peers }) => {
  await using engines = new Engines();
  const { train, test } = await ssdd();
  const times: { step: number; ms: number }[] = [];
  const note = (_, __, curves) =>
    void (curves && times.push({ step: curves.points.at(-1).step, ms: performance.now() }));
  const { record, seconds } = await trainedOn(engines, train, { minutes: 0.5, job: { ...UNWATCHED, report: note } });
  const [first, last] = [times[10], times.at(-1)];
  const stepSeconds = (last.ms - first.ms) / 1000 / (last.step - first.step);
  const otherSeconds = seconds - last.step * stepSeconds;
  report({ name: 'a step of training', value: 1000 * stepSeconds, unit: 'ms' });
  report({
    name: 'so all scenes take',
    value: otherSeconds + usualBudget(TARGETS.all).steps * stepSeconds,
    unit: 's',
    goal: "at most the peer's",
  });
  report({
    name: 'and 20 scenes',
    value: usualBudget(TARGETS.few).steps * stepSeconds,
    unit: 's',
    goal: "at most a quarter of the peer's",
  });

  const chips = (await Array.fromAsync(test, ({ path }) => readChipFile(path))).filter(
    ({ width, height }) => Math.min(width, height) >= SIDE,
  );
  for (const [width, height, isWarmUp] of [
    [3000, 3000, true],
    [7900, 5400],
    [25000, 17000],
  ] as [number, number, boolean?][]) {
    const [path, row] = [join(scratchFolder(), 'sea.tif'), new Uint16Array(width)];
    writeTiff16(path, width, height, (y) => {
      for (let x = 0; x < width; x += SIDE) {
        const chip = chips[(x / SIDE + 31 * Math.floor(y / SIDE)) % chips.length];
        const start = (y % SIDE) * chip.width;
        row.set(chip.values.subarray(start, start + Math.min(SIDE, width - x)), x);
      }
      return row;
    });
    const start = performance.now();
    await Array.fromAsync(
      detect(engines, { path, settings: DetectionSettings.parse({}), detector: record }, UNWATCHED),
    );
    const rate = (width * height) / 1000 / (performance.now() - start);
    rmSync(path);
    if (isWarmUp) continue;
    report({
      name: `${width} x ${height}, from the file`,
      value: rate,
      unit: 'Mpx/s',
      goal: "floor the peer's, target twice",
    });
    report({
      name: `${width} x ${height}, peak memory without TensorFlow's`,
      value: process.resourceUsage().maxRSS / 1024,
      unit: 'MB',
    });
  }

  if (!peers.detector) return;
  const peer = runPeer(peers.detector, dataPath('scenes', 'ssdd'), String(PEER_STEPS.timed));
  report({
    name: 'peer: all scenes take',
    value: (peer.trainSeconds * PEER_STEPS.usual) / PEER_STEPS.timed,
    unit: 's',
  });
  report({ name: 'peer: the network alone', value: peer.megapixelsPerSecond, unit: 'Mpx/s' });
};

export default detectorSpeed;
