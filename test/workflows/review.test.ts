import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { Compute } from '../../src-main/jobs/compute.ts';
import { UNWATCHED } from '../../src-main/jobs/job.ts';
import { readModelFile } from '../../src-main/recognition/model-file.ts';
import { approve, approveReviewed } from '../../src-main/workflows/models/decide.ts';
import { evaluateVersion } from '../../src-main/workflows/review/evaluate.ts';
import { exportModel } from '../../src-main/workflows/models/hand-over.ts';
import { saveReport } from '../../src-main/workflows/reports/save.ts';
import { reviewOf } from '../../src-main/workflows/review/review.ts';
import { proposeThreshold, tradeOffOf } from '../../src-main/workflows/review/threshold.ts';
import { scratchFolder } from '../support/data.ts';
import { generatedChips } from '../support/generated-chips.ts';
import { addChips, labelChips, newProject, update, updateAndApprove } from '../support/projects.ts';

const compute = new Compute();
afterAll(() => compute.close());

function addClass(project, name, target) {
  addChips(project, name, generatedChips(target, 20, { seed: 1 }), 'train');
  return addChips(project, name, generatedChips(target, 8, { seed: 2 }), 'test');
}

/** The first two classes are live. The third has chips, but is not learned. */
async function projectOf(names = ['A', 'B', 'C']) {
  const project = newProject();
  const testChips = names.slice(0, 2).map((name, target) => addClass(project, name, target));
  await updateAndApprove(compute, project, { method: 'dictionary' });
  addClass(project, names[2], 2);
  return { project, testChips };
}

test('a threshold is chosen on chips that its figures leave out, and stays through an update and an export', async () => {
  const { project } = await projectOf();
  await evaluateVersion(compute, project, 1, UNWATCHED);
  const all = reviewOf(project, 1).evaluation.namedRightly;
  const { steps } = tradeOffOf(project, 1);
  const usual = steps.find(({ threshold }) => threshold === 0).kept;
  const strict = steps.find(({ threshold, kept }) => threshold > 0 && kept.value <= 0.5);

  const version = await proposeThreshold(compute, project, 1, strict.threshold, UNWATCHED);
  const { evaluation, live, concerns } = reviewOf(project, version);
  expect([usual.count + live.namedRightly.count, usual.total + live.namedRightly.total]).toEqual([all.count, 16]);
  expect(evaluation.namedRightly.total).toBe(live.namedRightly.total);
  expect(evaluation.withLeftOut.namedRightly.count).toBe(evaluation.namedRightly.count + strict.kept.count);
  expect(concerns.map(({ kind }) => kind)).toContain('worse');
  expect(tradeOffOf(project, version).steps.find(({ threshold }) => threshold === 0).kept).toEqual(usual);

  approve(project, version, {});
  const path = join(scratchFolder(), 'strict.trimodel');
  await exportModel(project, await update(compute, project), path);
  expect((await readModelFile(path)).threshold).toBe(strict.threshold);
  const otherScale = await update(compute, project, { settings: { atoms: 5 } });
  expect(project.versions.get(otherScale).threshold).toBe(0);
});

test('where every class is learned, each stands in for an unknown one', async () => {
  const { project } = await projectOf();
  const version = await update(compute, project);
  const { evaluation, live } = reviewOf(project, version);
  expect([evaluation.standIns, evaluation.unknownsAccepted.total, live.unknownsAccepted.total]).toEqual([24, 24, 24]);
  expect(evaluation.unknownsAccepted.value).toBeLessThan(0.2);
  const { steps } = tradeOffOf(project, version);
  expect(steps.some(({ kept, rejected }) => kept.value > 0.9 && rejected.value > 0.9)).toBe(true);
  const rejected = steps.map((step) => step.rejected.count);
  expect(rejected).toEqual(rejected.toSorted((a, b) => a - b));
});

test('a candidate is approved only as it was seen, and with a reason if anything speaks against it', async () => {
  const { project, testChips } = await projectOf();
  addChips(project, 'D', generatedChips(3, 20), 'train');
  const version = await update(compute, project);
  const seen = reviewOf(project, version).stamp;
  const decide = (stamp, reason) => () => approveReviewed(project, version, stamp, { reason });
  expect(decide(seen, ' ')).toThrow(/needs a reason/);

  labelChips(project, testChips[0].slice(0, 1), 'B');
  expect(decide(seen, 'why not')).toThrow(/has changed/);
  expect(decide(reviewOf(project, version).stamp, 'stale')).toThrow(/has changed/);
  await evaluateVersion(compute, project, version, UNWATCHED);
  expect(decide(seen, 'unseen')).toThrow(/has changed/);
  decide(reviewOf(project, version).stamp, 'seen')();
  expect(project.versions.live().version).toBe(version);
});

test('reports keep names as text, and set an approved version beside the one that it replaced', async () => {
  const names = ['=cmd()', '<script>&"', 'A320/321'];
  const { project } = await projectOf(names);
  const version = await update(compute, project);
  const { counts } = reviewOf(project, version).evaluation;
  approve(project, version, { by: 'the <b>lead', reason: 'as agreed' });
  const saved = async (format) => {
    const path = join(scratchFolder(), `report.${format}`);
    await saveReport(project, version, format, path);
    return readFileSync(path, 'utf8');
  };

  const page = await saved('html');
  expect(page).not.toMatch(/<script|<b>|src=|href=/);
  for (const text of ['&lt;script&gt;', 'as agreed', 'Recall of version 1', 'Difference']) expect(page).toContain(text);

  const lines = (await saved('csv')).trim().split('\r\n');
  expect(lines[0]).toBe(`true class,'=cmd(),"<script>&""",A320/321,unknown,recall,precision`);
  expect(lines[1]).toContain(`'=cmd(),${counts[0].join(',')},${counts[0][0] / 8}`);

  const picture = await saved('svg');
  expect(XMLValidator.validate(picture)).toBe(true);
  const { svg } = new XMLParser().parse(picture);
  expect(svg.text).toEqual(expect.arrayContaining(names));
  expect(svg.g.map(({ text }) => text)).toEqual(counts.flat().filter(Boolean));
  await expect(saveReport(project, version, 'csv', project.path)).rejects.toThrow(/is a project/);
  await expect(saveReport(project, version, 'csv', `${project.path}-absent/x.csv`)).rejects.toThrow(
    'x.csv cannot be written: no such file',
  );
});
