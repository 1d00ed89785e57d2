// The analyst's loop on MSTAR, through the command line and through the app.
import { copyFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright';
import { findBrowser } from '../../build/setup/browser.js';
import { approveInApp, startApp } from '../support/api.ts';
import { cliJson, startServer } from '../support/cli.ts';
import { dataPath, scratchFolder } from '../support/data.ts';
import { runPeer, type BenchContext, type Benchmark } from './benchmark.ts';
import { longestWaitMs, measured, medianSeconds, secondsOf } from './measure.ts';

const classFolder = (role: string, name = '') => dataPath('mstar-soc', role, name);

async function importClasses(project: string, names: string[], role: string) {
  for (const name of names)
    await cliJson('import', classFolder(role, name), '--label', name, '--role', role, '-p', project);
}

/** Adds one class of 299 chips to a live model, on copies of the project. */
async function timeUpdate(project: string, added: string, report: BenchContext['report']) {
  const [{ classes }] = await cliJson('update', '-p', project, '--approve');
  const [byCommand, byApp] = ['command', 'app'].map((name) => `${project}.${name}`);
  copyFileSync(project, byCommand);
  for (const role of ['train', 'test']) await importClasses(byCommand, [added], role);
  copyFileSync(byCommand, byApp);

  const { seconds, megabytes, printed } = await measured('update', '-p', byCommand);
  const [{ learnSeconds, evaluation }] = printed;
  const name = `add a class to ${classes.length}`;
  const whole = `with evaluation on ${evaluation.accuracy.total} chips`;
  report({ name: `${name}, command: learning`, value: learnSeconds, unit: 's', goal: 'under 1' });
  report({ name: `${name}, command: ${whole}, in ${Math.round(megabytes)} MB`, value: seconds, unit: 's' });

  await using app = await startApp(byApp);
  // The app scores new chips by itself first, as it would while the analyst labels them.
  await app.until(({ jobs }) => jobs.length > 0);
  await app.until(({ jobs }) => jobs.length === 0);
  let candidate;
  const inApp = await secondsOf(async () => (candidate = await app.api.updates.run({})));
  report({ name: `${name}, app: learning`, value: candidate.learnSeconds, unit: 's', goal: 'under 1' });
  report({ name: `${name}, app: ${whole}`, value: inApp, unit: 's' });
  return byCommand;
}

/** Goes once round the loop in the app, from a project that has no model, and times the longest stall in each part. */
async function timeStalls(added: string, others: string[], report: BenchContext['report']) {
  await using app = await startApp(join(scratchFolder(), 'stalls.trihedral'));
  const { api } = app;
  await app.until(({ compute }) => compute.state === 'ready');
  async function part(name: string, work: Promise<unknown>) {
    const value = await longestWaitMs(api, work);
    report({ name: `the main process is blocked, ${name}`, value, unit: 'ms', goal: 'under 50' });
    return work;
  }
  const scored = () => app.until(({ jobs }) => jobs.length > 0).then(() => app.until(({ jobs }) => jobs.length === 0));
  async function updateAndApprove(name: string) {
    const { version } = await part(`in ${name}`, api.updates.run({}));
    await part('in its review and approval', approveInApp(api, version));
    await part('while scoring chips', scored());
  }

  const paths = ['train', 'test'].flatMap((role) => others.map((name) => classFolder(role, name)));
  await part('importing nine classes', api.imports.run({ paths, classFolders: 'always' }));
  await updateAndApprove('the first update');
  const { importId } = await part('importing a tenth', api.imports.run({ paths: [classFolder('train', added)] }));
  const ids = await api.chips.list({ importId });
  await part('labelling it', api.targets.change({ ids, command: { kind: 'label', name: added } }));
  await updateAndApprove('its update');
}

/** From the command's start to the project on screen, in a browser that is already open. */
async function secondsToWindow(project: string) {
  await using browser = await chromium.launch({ executablePath: findBrowser() });
  const page = await browser.newPage();
  let server;
  const seconds = await secondsOf(async () => {
    server = await startServer(['--project', project]);
    await page.goto(server.url);
    await page.getByRole('contentinfo').getByText('Live model').waitFor();
  });
  await server.stop();
  return seconds;
}

const loop: Benchmark = async ({ peers, report }) => {
  const [added, ...others] = readdirSync(classFolder('train')).sort();
  const growing = join(scratchFolder(), 'loop.trihedral');
  let project = '';
  for (const names of [others.slice(0, 3), others.slice(3)]) {
    for (const role of ['train', 'test']) await importClasses(growing, names, role);
    project = await timeUpdate(growing, added, report);
  }
  await cliJson('approve', '-p', project);
  await timeStalls(added, others, report);

  const runs = [];
  for (let run = 0; run < 3; run++) runs.push(await measured('classify', classFolder('test'), '-p', project));
  const { seconds, megabytes, printed } = runs.sort((a, b) => a.seconds - b.seconds)[1];
  const rate = printed.length / seconds;
  report({ name: `classify ${printed.length} files, in ${Math.round(megabytes)} MB`, value: rate, unit: 'chips/s' });
  if (peers.resnet) {
    const { inferChipsPerSecond } = runPeer(peers.resnet);
    report({ name: 'the peer infers', value: inferChipsPerSecond, unit: 'chips/s' });
    report({ name: 'classify, against the peer', value: rate / inferChipsPerSecond, unit: 'times', goal: 'over 6' });
  }
  const one = await medianSeconds(() => cliJson('classify', printed[0].path, '-p', project));
  report({ name: 'classify one file', value: one, unit: 's' });

  for (const [command, ...rest] of [
    ['models'],
    ['labels'],
    ['history'],
    ['report', '-o', `${project}.html`, '--overwrite'],
  ]) {
    const value = await medianSeconds(() => cliJson(command, ...rest, '-p', project));
    report({ name: command, value, unit: 's', goal: 'under 0.3' });
  }
  report({ name: 'the window is usable', value: await secondsToWindow(project), unit: 's', goal: 'under 1.5' });
};

export default loop;
