// Whether the suggested targets teach more than as many taken at random. It uses MSTAR's training chips alone.
import { groups, mean, range, shuffler } from 'd3-array';
import { randomLcg } from 'd3-random';
import { loadSet } from '../../src-main/evaluation/experiments/data-sets.ts';
import { Engines } from '../../src-main/jobs/engines.ts';
import { Classifier, liveModel } from '../../src-main/workflows/models/classifier.ts';
import { suggestionsAmong } from '../../src-preload/shared/suggestions.ts';
import { dataPath } from '../support/data.ts';
import { addChips, newProject, updateAndApprove } from '../support/projects.ts';
import type { Benchmark } from './benchmark.ts';

const [SEEDS, FIRST_CHIPS, SCENES, SCENE_TARGETS, HELD_OUT] = [[1, 2, 3], 30, 3, 200, 600];

const benchmark: Benchmark = async ({ report }) => {
  await using engines = new Engines();
  const { classes } = await loadSet('mstar-soc', dataPath('mstar-soc'), {}, () => {});
  const errors: Record<string, number[]> = { before: [], random: [], suggested: [] };
  for (const seed of SEEDS) {
    const shuffle = shuffler(randomLcg(seed));
    const shuffled = classes.map(({ name, train }) => shuffle(train.map((chip) => ({ name, chip }))));
    const rest = shuffle(shuffled.flatMap((chips) => chips.slice(FIRST_CHIPS)));
    const heldOut = rest.splice(0, HELD_OUT);

    for (const way of ['random', 'suggested']) {
      using project = newProject();
      async function teach(chosen) {
        for (const [name, alike] of groups(chosen, ({ name }) => name))
          addChips(
            project,
            name,
            alike.map(({ chip }) => chip),
            'train',
          );
        await updateAndApprove(engines.compute, project);
      }
      const answersFor = (some) =>
        new Classifier(engines.compute, liveModel(project)!).answers(some.map(({ chip }) => chip));
      const errorRate = async () =>
        mean(await answersFor(heldOut), ({ label }, index) => 100 * Number(label !== heldOut[index].name))!;

      await teach(shuffled.flatMap((chips) => chips.slice(0, FIRST_CHIPS)));
      if (way === 'random') errors.before.push(await errorRate());
      for (const index of range(SCENES)) {
        const scene = rest.slice(index * SCENE_TARGETS, (index + 1) * SCENE_TARGETS);
        if (way === 'random') {
          await teach(scene.slice(0, 12));
          continue;
        }
        const targets = (await answersFor(scene)).map(({ label, best, possibly, known }, id) => ({
          ...{ id, decision: 'open', teaches: false },
          prediction: {
            known,
            possibly,
            bestId: project.classes.find(best),
            classId: label && project.classes.find(label),
          },
        }));
        const taught = new Map(project.classes.inUse().map(({ id, train }) => [id, train]));
        await teach(suggestionsAmong(targets as never, (id) => taught.get(id)!).map(({ id }) => scene[id]));
      }
      errors[way].push(await errorRate());
    }
  }
  for (const [way, rates] of Object.entries(errors))
    report({
      name: `Wrong or unknown, ${way} (${rates.map((rate) => rate.toFixed(1)).join(', ')})`,
      value: mean(rates)!,
      unit: '%',
    });
};

export default benchmark;
