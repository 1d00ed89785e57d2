// The learned detector from a few scenes: ships, simulated vehicles with their sizes, and aircraft.
import { median, quantile, shuffler } from 'd3-array';
import { randomLcg } from 'd3-random';
import { Engines } from '../../src-main/jobs/engines.ts';
import { SIMULATED_GEOMETRY } from '../../src-main/scattering/simulator/simulate.ts';
import { degrees } from '../../src-preload/shared/geometry.ts';
import { sidesOf } from '../../src-preload/shared/oriented-box.ts';
import type { BenchContext, Benchmark } from './benchmark.ts';
import { annotated, farms, reportSearch, searched, ssdd, trainedOn } from './detector-trials.ts';
import { onShips } from './detector.ts';

export async function twentyScenes(context: BenchContext, engines: Engines) {
  const { record, seconds } = await trainedOn(engines, shuffler(randomLcg(0))((await ssdd()).train).slice(0, 20));
  context.report({ name: 'training on 20 scenes', value: seconds, unit: 's', goal: "at most a quarter of the peer's" });
  await onShips(context, engines, '20 scenes', record, ['floor 68, target 80']);
}

function reportErrors({ report }: BenchContext, name, results) {
  const errors = results.flatMap(({ objects, matches, threshold }) =>
    matches
      .filter(({ target, score }) => target !== null && score >= threshold)
      .map(({ target, lengthM, widthM, headingDeg }) => {
        const { corners } = objects[target];
        const [{ length, width }, { x: spacingM }] = [sidesOf(corners), SIMULATED_GEOMETRY.spacingM];
        const trueDeg = degrees(Math.atan2(corners[0][0] - corners[3][0], corners[3][1] - corners[0][1]));
        return [lengthM - length * spacingM, widthM - width * spacingM, ((headingDeg - trueDeg + 450) % 180) - 90].map(
          Math.abs,
        );
      }),
  );
  [
    ['length', 'm'],
    ['width', 'm'],
    ['heading', '°'],
  ].forEach(([what, unit], index) => {
    const values: number[] = errors.map((error) => error[index]);
    report({
      name: `${name}: ${what}, median error (nine in ten within ${quantile(values, 0.9).toFixed(1)})`,
      value: median(values),
      unit,
    });
  });
}

export async function simulatedVehicles(context: BenchContext, engines: Engines) {
  const [taught, unseen] = [farms([0.11, 0.23, 0.37]), farms([0.61, 0.67, 0.71, 0.73])];
  const upright = taught.map((farm) => ({ ...farm, objects: farm.objects.map(({ box, label }) => ({ box, label })) }));
  for (const [name, scenes] of Object.entries({
    CFAR: undefined,
    'oriented boxes': taught,
    'upright boxes': upright,
  })) {
    const results = await searched(engines, unseen, scenes && (await trainedOn(engines, scenes)).record);
    reportSearch(context, `farms, ${name}`, results);
    reportErrors(context, `farms, ${name}`, results);
  }
}

export async function airports(context: BenchContext, engines: Engines) {
  const scenes = await annotated('aircraft');
  reportSearch(context, 'airports, CFAR', await searched(engines, scenes));
  const results = await Array.fromAsync(scenes, async (left) => {
    const { record } = await trainedOn(
      engines,
      scenes.filter((scene) => scene !== left),
    );
    return (await searched(engines, [left], record))[0];
  });
  reportSearch(context, 'airports, each left out in turn', results);
}

const detectorFromFew: Benchmark = async (context) => {
  await using engines = new Engines();
  for (const part of [twentyScenes, simulatedVehicles, airports]) await part(context, engines);
};

export default detectorFromFew;
