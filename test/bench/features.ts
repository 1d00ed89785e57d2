// Each feature at a usual size and at ten times it, by command and in the app, on generated imagery.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Api } from '../../src-preload/contract/index.ts';
import { approveInApp, startApp } from '../support/api.ts';
import { scratchFolder } from '../support/data.ts';
import type { BenchContext, Benchmark } from './benchmark.ts';
import { writeClasses, writeProducts, writeSet, writeSite } from './feature-inputs.ts';
import { longestWaitMs, measured, peakMegabytes, secondsOf } from './measure.ts';

/** Its name, its command, and what the page calls for it. A step may have only one of the two. */
type Step = [name: string, command: string[] | null, inApp: ((api: Api) => Promise<unknown>) | null];

/** The steps follow each other in one project. `from` and `to` give paths among the inputs and the outputs. */
interface Story {
  write(folder: string, times: number): unknown;
  steps(from: (name?: string) => string, to: (name: string) => string): Step[];
}

const changeAll = (command) => async (api: Api) => api.targets.change({ ids: await api.chips.list({}), command });
const sceneIds = async (api: Api) => (await api.scenes.list()).map(({ id }) => id);
const searchAll = async (api: Api) =>
  api.searches.run({ sceneIds: await sceneIds(api), settings: await api.detections.defaults() });
const firstPicture = (path: string) => async (api: Api) => {
  const { key } = await api.scenes.open({ id: (await api.scenes.add({ paths: [path] })).ids[0] });
  await api.scenes.tile({ key, level: 3, column: 0, row: 0 });
};
const importing = (name: string, path: string, site?: string): Step => [
  name,
  ['import', path, ...(site ? ['--site', site] : [])],
  (api) => api.imports.run({ paths: [path], site }),
];
const exporting = (format, path: string): Step => [
  `export labels as ${format}`,
  ['export-labels', '--format', format, '--out', path],
  (api) => api.labels.export({ format, path }),
];
const updating = (name: string, minutes?: number): Step => [
  name,
  ['update', '--approve', ...(minutes ? ['--detector', '--minutes', String(minutes)] : [])],
  async (api) => {
    const { version } = await api.updates.run({ learnDetector: minutes ? { minutes } : undefined });
    await approveInApp(api, version);
  },
];
const undoing: Step = ['undo that', ['undo'], (api) => api.targets.undo()];

/** What the pages ask again after every change. */
const refreshing: Step = [
  'refresh the lists',
  null,
  async ({ chips, classes, imports, scenes, sites, targets, geometry }) => {
    for (const call of [chips.counts, classes.list, imports.list, targets.erasable]) await call();
    for (const call of [scenes.list, scenes.missing, sites.offers]) await call();
    for (const call of [chips.list, geometry.ofChips]) await call({});
  },
];

export const STORIES: Record<string, Story> = {
  '5,000 chips': {
    write: (folder, times) => writeClasses(folder, 10, 500 * times),
    steps: (from, to) => [
      ['preview an import', null, (api) => api.imports.preview({ paths: [from()] })],
      importing('import and group', from()),
      refreshing,
      ['plan an update', null, (api) => api.updates.plan({})],
      ['label all', ['relabel', '--all', '--as', 'Other'], changeAll({ kind: 'label', name: 'Other' })],
      undoing,
      [
        'set the geometry of all',
        ['geometry', '--all', '--spacing', '0.3'],
        changeAll({ kind: 'geometry', geometry: { spacingM: { x: 0.3, y: 0.3 } } }),
      ],
      updating('update, review and approve'),
      ['report', ['report', '--out', to('r.html')], (api) => api.models.review({ version: 1 })],
      ['list the versions', ['models'], (api) => api.models.list()],
      exporting('csv', to('labels.csv')),
      exporting('folders', to('folders')),
      ['check', ['check'], (api) => api.projects.check()],
      ['back up', ['backup', '--out', to('b.trihedral')], (api) => api.projects.backUp({ path: to('b.trihedral') })],
      ['remove all', ['remove', '--all'], changeAll({ kind: 'remove' })],
      ['erase', ['erase'], (api) => api.targets.erase()],
    ],
  },
  '3 passes, each of 10 Mpx and about 300 targets': {
    write: writeSite,
    steps: (from, to) => [
      importing('import three classes', from('known')),
      updating('learn them'),
      importing('import the passes', from('passes'), 'Depot'),
      [
        'leave out a coast (20,000 corners)',
        ['areas', '--site', 'Depot', '--add', 'leave-out', '--file', from('coast.geojson')],
        (api) => api.areas.import({ sceneId: 1, kind: 'leave-out', scope: 'site', path: from('coast.geojson') }),
      ],
      ['search, name and compare', ['detect', '--save'], searchAll],
      [
        'changes since the first',
        ['changes', '--site', 'Depot', '--since', '2026-05-02T00:00Z'],
        (api) => api.sites.compare({ fromId: 1, toId: 3 }),
      ],
      [
        'dismiss one target',
        ['relabel', '--id', '310', '--not-target'],
        (api) => api.targets.change({ ids: [310], command: { kind: 'mark', decision: 'not-target' } }),
      ],
      ['counts by date', ['sites', 'Depot'], (api) => api.sites.overview({ id: 1 })],
      ['list the targets', ['targets'], null],
      ...['csv', 'geojson', 'kmz', 'html'].map((kind): Step => {
        const path = to(`targets.${kind}`);
        const inApp = async (api: Api) => api.targetList.export({ path, sceneIds: await sceneIds(api) });
        return [`export them as ${kind}`, ['export-targets', '--out', path], inApp];
      }),
      importing('import detections (2,000)', from('found.csv')),
      undoing,
    ],
  },
  '200 annotated scenes': {
    write: writeSet,
    steps: (from, to) => [
      ['preview an import', null, (api) => api.imports.preview({ paths: [from()] })],
      importing('import and group', from()),
      refreshing,
      exporting('yolo', to('yolo')),
      importing('import that too', to('yolo')),
      undoing,
      ['plan a detector', null, (api) => api.updates.plan({ learnDetector: {} })],
      updating('update, with 6 s of training the detector', 0.1),
      ['search them all with it', ['detect', '--save'], searchAll],
      ['list the targets', ['targets'], null],
    ],
  },
  'a product of 10 Mpx': {
    write: writeProducts,
    steps: (from) =>
      Object.entries({ folder: 'S1A.SAFE', zip: 'S1A.zip', 'TIFF with no range direction': 'plain.tif' }).map(
        ([kind, name]) => [`open a ${kind}`, ['import', from(name)], firstPicture(from(name))],
      ),
  },
};

type Report = BenchContext['report'];

export async function byCommand(steps: Step[], project: string, report: Report) {
  for (const [name, command] of steps) {
    if (!command) continue;
    const { seconds, megabytes, status, stderr } = await measured(...command, '-p', project);
    if (status !== 0) throw new Error(`${name}: ${stderr}`);
    report({ name: `${name}, in ${Math.round(megabytes)} MB`, value: seconds, unit: 's' });
  }
}

/** Longer than the app takes to start on work of its own, such as scoring. */
const SETTLING_MS = 300;

export async function inApp(steps: Step[], project: string, report: Report) {
  await using app = await startApp(project);
  await app.until(({ compute }) => compute.state === 'ready');
  const settled = async () => {
    do await app.until(({ jobs }) => jobs.length === 0).then(() => sleep(SETTLING_MS));
    while ((await app.api.app.status()).jobs.length > 0);
  };
  for (const [name, , call] of steps) {
    if (!call) continue;
    const seconds = secondsOf(() => call(app.api));
    const stallMs = await longestWaitMs(app.api, seconds.then(settled));
    report({ name: `${name}, stalling for ${Math.round(stallMs)} ms`, value: await seconds, unit: 's' });
  }
  report({ name: 'peak memory', value: peakMegabytes(app.pid), unit: 'MB' });
}

const features: Benchmark = async ({ report }) => {
  for (const [title, { write, steps }] of Object.entries(STORIES)) {
    for (const times of [1, 10]) {
      const inputs = scratchFolder();
      write(inputs, times);
      for (const [host, run] of Object.entries({ 'by command': byCommand, 'in the app': inApp })) {
        console.log(` ${title}${times > 1 ? ', ten times over' : ''}, ${host}`);
        const outputs = scratchFolder();
        const [from, to] = [inputs, outputs].map(
          (folder) =>
            (name = '') =>
              join(folder, name),
        );
        // Each has a cache of its own, or the second would find the zip unpacked.
        process.env.TRIHEDRAL_HOME = to('home');
        await run(steps(from, to), to('p.trihedral'), report);
        rmSync(outputs, { recursive: true });
      }
      rmSync(inputs, { recursive: true });
    }
  }
};

export default features;
