// The steps in which the app is killed. Each notes what the app has acknowledged, and what it may leave if it is cut short.
import { range } from 'd3-array';
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { UNWATCHED } from '../../src-main/jobs/job.ts';
import { structuralDamage } from '../../src-main/store/damage.ts';
import type { Project } from '../../src-main/store/project.ts';
import { searchState } from '../../src-main/workflows/scenes/search-many.ts';
import { checkFile } from '../../src-main/workflows/system/safekeeping.ts';
import type { Api } from '../../src-preload/contract/index.ts';
import { writeSpeckledScene } from '../detection/scenes.ts';
import { approveInApp } from '../support/api.ts';
import { scratchFolder } from '../support/data.ts';
import { generatedChips } from '../support/generated-chips.ts';
import { writeChips } from '../support/image-writers.ts';

const NAMES = ['A', 'B', 'C'];
const IMPORTED = 16;
/** Enough that their steps run on a thread. */
const IN_BULK = 2100;
const IN_SCENE = [
  [100, 100, 130, 120],
  [200, 620, 220, 660],
];

/** Where a call was cut short, a list holds both outcomes, and either is right. */
export interface Promised {
  chips: Set<number>;
  labels: Map<number, string[]>;
  boxes: Map<number, string[]>;
  live: (number | undefined)[];
  sceneId?: number;
  /** Checks that the last step is there whole, or not at all. */
  wholeOrNone?: (project: Project) => unknown;
}

export const newPromises = (): Promised => ({
  chips: new Set(),
  labels: new Map(),
  boxes: new Map(),
  live: [undefined],
});

export async function assertWhole(path: string) {
  const inThisThread = { run: async () => structuralDamage(path) };
  assert.deepEqual((await checkFile(inThisThread, path, UNWATCHED)).damage, []);
}

export function stepsOf(api: Api, promised: Promised, random: () => number) {
  const pick = (items) => items[Math.floor(random() * items.length)];
  const label = (ids: number[], name: string) => api.targets.change({ ids, command: { kind: 'label', name } });
  const mayBe = (list: Map<number, string[]>, id: number, value: string) => list.get(id)?.push(value);

  async function importSome() {
    const target = pick([0, 1, 2]);
    const chips = generatedChips(target, IMPORTED, { seed: 1 + Math.floor(random() * 1e9) });
    const before = new Set(await api.chips.list({}));
    promised.wholeOrNone = (project) =>
      assert.ok([0, IMPORTED].includes(project.search.ids({}).length - before.size), 'half an import was saved');
    await api.imports.run({ paths: [writeChips(scratchFolder(), chips)], label: NAMES[target] });
    const ids = (await api.chips.list({})).filter((id) => !before.has(id));
    for (const id of ids) promised.chips.add(id);
    promised.wholeOrNone = undefined;
    return ids;
  }
  async function update() {
    if ((await api.updates.plan({})).obstacle) await importSome();
    return api.updates.run({ method: 'dictionary' });
  }
  /** The app refuses while work of its own, such as scoring, goes on. */
  async function erase() {
    for (;;) {
      try {
        return await api.targets.erase();
      } catch (error) {
        if (!/other work/.test(error.message)) throw error;
        await sleep(50);
      }
    }
  }
  async function addScene() {
    const path = join(scratchFolder(), 'scene.tif');
    writeSpeckledScene(path, 320 + Math.floor(random() * 200), 1300, IN_SCENE);
    promised.sceneId = (await api.scenes.add({ paths: [path] })).ids[0];
    return path;
  }
  const writePasses = () =>
    [1, 2].map(() => {
      const path = join(scratchFolder(), 'pass.tif');
      writeSpeckledScene(
        path,
        260 + Math.floor(random() * 400),
        300 + Math.floor(random() * 100),
        IN_SCENE.slice(0, 1),
      );
      return path;
    });

  let paths: string[] = [];
  let [candidate, ids, settings] = [undefined, [] as number[], undefined];
  return {
    import: { run: importSome },
    label: {
      prepare: async () => promised.chips.size > 0 || importSome(),
      async run() {
        for (let count = 0; count < 10; count++) {
          const [id, name] = [pick([...promised.chips]), pick(NAMES)];
          mayBe(promised.labels, id, name);
          await label([id], name);
          promised.labels.set(id, [name]);
        }
      },
    },
    undo: {
      async prepare() {
        ids = await importSome();
        for (const name of ['A', 'B']) await label(ids, name);
      },
      async run() {
        promised.wholeOrNone = (project) =>
          assert.equal(new Set(ids.map((id) => project.chips.record(id).label)).size, 1, 'half a step was undone');
        for (let count = 0; count < 10; count++) {
          const [take, name] = count % 2 === 0 ? [api.targets.undo, 'A'] : [api.targets.redo, 'B'];
          for (const id of ids) mayBe(promised.labels, id, name);
          await take();
          for (const id of ids) promised.labels.set(id, [name]);
        }
      },
    },
    update: { prepare: importSome, run: update },
    approve: {
      prepare: async () => (candidate = await update()),
      async run() {
        promised.live.push(candidate.version);
        await approveInApp(api, candidate.version);
        promised.live = [candidate.version];
      },
    },
    draw: {
      prepare: addScene,
      async run() {
        for (let y = 200; y < 500; y += 100) {
          const [box, moved] = [40, 50].map((x) => [x, y, x + 30, y + 20]);
          const command = { kind: 'label', name: 'A' };
          const [id] = (await api.targets.draw({ sceneId: promised.sceneId, box, command })).ids;
          promised.labels.set(id, ['A']);
          promised.boxes.set(id, [box.join(), moved.join()]);
          await api.targets.move({ id, box: moved });
          promised.boxes.set(id, [moved.join()]);
        }
      },
    },
    search: {
      // It searches the scene in which boxes were drawn, and they must outlast that.
      prepare: async () => (settings = await api.detections.defaults()),
      run: () => api.detections.run({ id: promised.sceneId, settings }),
    },
    site: {
      prepare: async () => (paths = writePasses()),
      async run() {
        const site = `Site ${random()}`;
        const passCount = (project: Project) => project.sites.sceneIds(project.sites.find(site)?.id ?? 0).length;
        promised.wholeOrNone = (project) =>
          assert.ok([0, paths.length].includes(passCount(project)), 'half a site was saved');
        await api.imports.run({ paths, site, time: '2026-03-02' });
        promised.wholeOrNone = (project) => assert.equal(passCount(project), paths.length, 'a site was lost');
      },
    },
    searchSite: {
      async prepare() {
        ids = (await api.scenes.add({ paths: writePasses(), site: 'Searched' })).ids;
        await api.sites.place({ sceneIds: ids, time: '2026-03-02' });
        settings = await api.detections.defaults();
      },
      async run() {
        promised.wholeOrNone = (project) => {
          const { unsearched, waiting } = searchState(project, ids);
          const isUnbegun = unsearched.length === ids.length && waiting.length === 0;
          assert.ok(isUnbegun || unsearched.every((id) => waiting.includes(id)), 'a search could not be resumed');
        };
        await api.searches.run({ sceneIds: ids, settings });
        await api.sites.compare({ fromId: ids[0], toId: ids[1] });
      },
    },
    erase: {
      async prepare() {
        ids = await importSome();
        await api.targets.change({ ids, command: { kind: 'remove' } });
        for (const id of ids) promised.chips.delete(id);
        promised.wholeOrNone = (project) => assert.deepEqual(project.search.ids({ among: ids }), []);
      },
      run: erase,
    },
    backup: {
      async run() {
        const path = join(scratchFolder(), 'backup.trihedral');
        promised.wholeOrNone = () => existsSync(path) && assertWhole(path);
        await api.projects.backUp({ path });
      },
    },
    export: {
      async run() {
        const path = join(scratchFolder(), 'set');
        promised.wholeOrNone = (project) => {
          assert.ok(!readdirSync(dirname(path)).some((name) => name.startsWith('.')), 'a hidden folder was left');
          if (!existsSync(path)) return;
          const files = readdirSync(path, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
          assert.ok(files.length >= project.chips.labelled().length, 'half an export was saved');
        };
        await api.labels.export({ format: 'folders', path });
      },
    },
    bulk: {
      prepare() {
        const chips = generatedChips(null, IN_BULK, { seed: 1 + Math.floor(random() * 1e9), side: 8 });
        paths = [writeChips(scratchFolder(), chips)];
      },
      async run() {
        let mayBeLeft = ['none', 'open'];
        promised.wholeOrNone = (project) => {
          const left = project.targets.read(project.search.ids({ text: paths[0] }), ['decision']);
          assert.ok([0, IN_BULK].includes(left.length), 'half of many chips are there');
          const [state = 'none', ...others] = new Set(left.map(({ decision }) => decision));
          assert.ok(others.length === 0 && mayBeLeft.includes(state), 'a step on many chips was lost, or half saved');
        };
        const { importId } = await api.imports.run({ paths, label: null });
        mayBeLeft = ['open', 'unsure'];
        ids = await api.chips.list({ importId });
        await api.targets.change({ ids, command: { kind: 'mark', decision: 'unsure' } });
        await api.targets.undo();
        mayBeLeft = ['open', 'none'];
        await api.targets.change({ ids, command: { kind: 'remove' } });
        mayBeLeft = ['none'];
      },
    },
    detections: {
      async prepare() {
        const scene = await addScene();
        const corners = range(0, 300, 12).flatMap((x) => range(0, 1200, 20).map((y) => [x, y, x + 8, y + 8]));
        paths = [join(dirname(scene), 'found.csv')];
        writeFileSync(paths[0], ['path,x0,y0,x1,y1,score', ...corners.map((box) => `${scene},${box},0.5`)].join('\n'));
      },
      async run() {
        const rows = readFileSync(paths[0], 'utf8').split('\n').length - 1;
        const counts = [0, rows];
        promised.wholeOrNone = ({ sceneTargets }) =>
          assert.ok(counts.includes(sceneTargets.idsIn(promised.sceneId).length), 'detections were lost');
        await api.imports.run({ paths });
        counts.shift();
      },
    },
    areasAndGeometry: {
      async prepare() {
        await addScene();
        ({ ids } = await api.targets.draw({ sceneId: promised.sceneId, box: IN_SCENE[0] }));
      },
      async run() {
        const { sceneId } = promised;
        let acknowledged = 0;
        promised.wholeOrNone = ({ areas, scenes, chips }) => {
          const [ofScene, ofChip] = [scenes.get(sceneId).options, chips.record(ids[0])].map(
            ({ geometry }) => geometry?.rangeDirection,
          );
          assert.equal(ofChip, ofScene, 'a scene and its chip disagree on their geometry');
          assert.ok(areas.of(sceneId).length >= acknowledged, 'an area was lost');
        };
        for (const rangeDirection of [10, 20, 30]) {
          await api.scenes.setOptions({ id: sceneId, options: { geometry: { rangeDirection } } });
          await api.areas.draw({ sceneId, kind: 'search', scope: 'scene' });
          acknowledged++;
        }
      },
    },
    detector: {
      async prepare() {
        await importSome();
        await addScene();
        const { sceneId } = promised;
        for (const box of IN_SCENE) await api.targets.draw({ sceneId, box });
        await api.areas.draw({ sceneId, kind: 'reviewed', scope: 'scene' });
      },
      async run() {
        const earlier = (await api.models.list()).length;
        const counts = [earlier, earlier + 1];
        promised.wholeOrNone = ({ versions }) => {
          assert.ok(counts.includes(versions.all().length), 'a detector was lost');
          assert.ok(versions.all()[earlier]?.hasDetector ?? true, 'a version was saved without its detector');
        };
        await api.updates.run({ method: 'dictionary', learnDetector: { minutes: 0.02 } });
        counts.shift();
      },
    },
  };
}
