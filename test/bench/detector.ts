// The learned detector on all of SSDD, and what it keeps of that when it goes on to vehicles without those scenes.
import { encode } from 'cbor-x';
import { Engines } from '../../src-main/jobs/engines.ts';
import { learnedFrom } from '../../src-main/recognition/model.ts';
import { detectorIn } from '../../src-main/workflows/detector/stored.ts';
import { dataPath } from '../support/data.ts';
import { runPeer, type BenchContext, type Benchmark } from './benchmark.ts';
import { annotated, farms, reportSearch, searched, ssdd, trainedOn } from './detector-trials.ts';

export async function onShips(context: BenchContext, engines: Engines, name, detector, goals = []) {
  const { test, isInshore } = await ssdd();
  const results = await searched(engines, test, detector);
  reportSearch(context, `${name}: all`, results, goals[0]);
  reportSearch(context, `${name}: inshore`, results.filter(isInshore), goals[1]);
}

export async function goingOn(context: BenchContext, engines: Engines, ships) {
  const [taught, unseen] = [farms([0.11, 0.23, 0.37]), farms([0.61, 0.67, 0.71, 0.73])];
  const withoutExemplars = learnedFrom(encode({ ...detectorIn(ships), exemplars: [] }), ships);
  for (const [name, earlier] of Object.entries({
    'then vehicles': ships,
    'the same with no exemplars': withoutExemplars,
  })) {
    const { record } = await trainedOn(engines, taught, { earlier });
    reportSearch(context, `${name}: vehicles`, await searched(engines, unseen, record));
    await onShips(context, engines, name, record);
    const { retention } = detectorIn(record);
    if (retention)
      context.report({
        name: `${name}: change that its review states`,
        value: 100 * (retention.after - retention.before),
        unit: 'AP',
      });
  }
}

const detector: Benchmark = async (context) => {
  const { report, peers } = context;
  await using engines = new Engines();
  await onShips(context, engines, 'CFAR', undefined);
  const { record, seconds } = await trainedOn(engines, (await ssdd()).all);
  report({ name: 'training on all scenes', value: seconds, unit: 's', goal: "at most the peer's" });
  await onShips(context, engines, 'learned', record, ['floor 88, target 95', 'floor 70, target 85']);
  const others = await annotated('ships');
  reportSearch(context, 'SAR-Ship-Dataset, CFAR', await searched(engines, others));
  reportSearch(context, 'SAR-Ship-Dataset, learned on SSDD', await searched(engines, others, record));
  if (peers.detector) {
    const peer = runPeer(peers.detector, dataPath('scenes', 'ssdd'));
    report({ name: 'peer: training', value: peer.trainSeconds, unit: 's' });
    report({ name: 'peer: all', value: peer.ap50, unit: 'AP' });
    report({ name: 'peer: inshore', value: peer.ap50Inshore, unit: 'AP' });
  }
  await goingOn(context, engines, record);
};

export default detector;
