import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { median } from 'd3-array';
import { readChipFile } from '../../src-main/imagery/open.ts';
import { Engines } from '../../src-main/jobs/engines.ts';
import { completeSettings, methods } from '../../src-main/recognition/methods.ts';
import { dataPath } from '../support/data.ts';
import { learnOneClass } from '../support/models.ts';
import { runPeer, type Benchmark } from './benchmark.ts';

const LATER_RUNS = 5;

/** Learning one class, without decoding or start-up, as the peer times it. Each method gets a new compute process. */
const learning: Benchmark = async ({ peers, report }) => {
  const folder = dataPath('mstar-soc', 'train', '2S1');
  const chips = await Promise.all(readdirSync(folder).map((name) => readChipFile(join(folder, name))));
  const peerSeconds = peers.dictionary && runPeer(peers.dictionary, folder).seconds;
  if (peerSeconds) report({ name: `scikit-learn, ${chips.length} chips`, value: peerSeconds, unit: 's' });

  // A method that must first train a network is timed by the `training` benchmark.
  for (const method of Object.keys(methods).filter((name) => !methods[name].sharedSettings)) {
    await using engines = new Engines();
    const seconds = [];
    for (let run = 0; run <= LATER_RUNS; run++) {
      const learned = await learnOneClass(engines.compute, method, completeSettings(method), chips);
      seconds.push(learned.seconds);
    }
    const [first, ...later] = seconds;
    report({
      name: `${method}, ${chips.length} chips, first in its process`,
      value: first,
      unit: 's',
      goal: 'under 1',
    });
    report({ name: `${method}, median of ${LATER_RUNS} later runs`, value: median(later), unit: 's' });
    if (!peerSeconds) continue;
    const goal = method === 'dictionary' ? 'at least 10, target 20' : undefined;
    report({ name: `${method}, first run against scikit-learn`, value: peerSeconds / first, unit: 'times', goal });
  }
};

export default learning;
