// Keeps the project's groups, and with them its split, up to date with its chips.
import { range, sort, union } from 'd3-array';
import type { Grouping } from '../../grouping/groups.ts';
import { TEXTURE_BYTES } from '../../grouping/signature.ts';
import type { Chip } from '../../imagery/chip.ts';
import type { Job } from '../../jobs/job.ts';
import type { WorkerPool } from '../../jobs/worker-pool.ts';
import type { DescribedChip } from '../../store/groups.ts';
import type { Project } from '../../store/project.ts';
import { batchesOf } from '../batches.ts';
import { mapInTurns, nextTurn } from '../turns.ts';
import { assignRoles } from './roles.ts';

export const GROUPING_JOB = 'Finding repeats';

/** So many chips are read, or rows fetched, between two turns of the event loop. */
const CHIPS_A_TURN = 128;
const ROWS_A_TURN = 2048;

async function describeNewChips(workers: WorkerPool, project: Project, job: Job): Promise<void> {
  const batches = batchesOf(project.groups.undescribed(), CHIPS_A_TURN);
  async function* pixels(): AsyncGenerator<Chip[]> {
    for (const batch of batches) {
      await nextTurn();
      yield batch.map(({ id }) => project.chips.read(id));
    }
  }
  let done = 0;
  for await (const described of workers.map('describeChips', pixels(), job.signal)) {
    // Its arrival and the reading of the next batch have had this turn.
    await nextTurn();
    project.transaction(() =>
      batches[done].forEach(({ hash, image, box }, i) => {
        const spot = { inImage: image === null ? undefined : { image, box }, onGround: described[i].onGround };
        project.groups.describe(hash, described[i], spot);
      }),
    );
    job.report(GROUPING_JOB, ++done / (batches.length + 1));
  }
}

/** Those that were matched before come first. The others follow by hash, so that the order of import leaves no trace. */
async function describedChips(project: Project): Promise<{ earlier: DescribedChip[]; fresh: DescribedChip[] }> {
  const chips: DescribedChip[] = [];
  for (let page; (page = project.groups.after(chips.at(-1)?.id ?? 0, ROWS_A_TURN)).length > 0; await nextTurn())
    chips.push(...page);
  const fresh = chips.filter(({ matched }) => !matched);
  return { earlier: chips.filter(({ matched }) => matched), fresh: sort(fresh, ({ hash }) => hash) };
}

async function texturesOf(project: Project, chips: DescribedChip[]): Promise<Int8Array> {
  const textures = new Int8Array(new SharedArrayBuffer(chips.length * TEXTURE_BYTES));
  await mapInTurns(chips, ({ id }, index) => textures.set(project.groups.texture(id) ?? [], index * TEXTURE_BYTES));
  return textures;
}

/** For each chip, the first with the same key. */
function firstsOf(keys: (string | null)[]): Int32Array {
  const firsts = new Map<string | null, number>();
  return Int32Array.from(keys, (key, chip) => {
    if (key === null || !firsts.has(key)) firsts.set(key, chip);
    return firsts.get(key)!;
  });
}

/** Each set keeps the key of its first chip, so that a split does not move when a repeat arrives. */
async function saveGrouping(project: Project, chips: DescribedChip[], grouping: Grouping): Promise<void> {
  const [lookOf, groupOf] = (['look', 'group'] as const).map((kind) => {
    const firsts = grouping[`${kind}s`];
    const withOthers = new Set(firsts.filter((first, chip) => first !== chip));
    return (chip: number): string | null =>
      withOthers.has(firsts[chip]) ? (chips[firsts[chip]][kind] ?? chips[firsts[chip]].hash) : null;
  });
  const changed = chips.flatMap((before, chip) => {
    const [look, group] = [lookOf(chip), groupOf(chip)];
    return look === before.look && group === before.group ? [] : { id: before.id, look, group };
  });
  for (const batch of batchesOf(changed, ROWS_A_TURN)) {
    project.transaction(() => batch.forEach((chip) => project.groups.assign(chip)));
    await nextTurn();
  }
  const hasNewRepeats = grouping.groups.some((first, chip) => first !== chip && !chips[chip].matched);
  for (const classId of hasNewRepeats ? project.classes.names().keys() : []) {
    project.transaction(() => assignRoles(project, [classId]));
    await nextTurn();
  }
  // Last of all, so that a run that was cut short is done again.
  project.transaction(() => project.groups.setMatchedUpTo(chips.reduce((last, { id }) => Math.max(last, id), 0)));
}

async function groupNewChips(workers: WorkerPool, project: Project, job: Job): Promise<void> {
  if (project.groups.areUpToDate()) return;
  await nextTurn();
  await describeNewChips(workers, project, job);
  const { earlier, fresh } = await describedChips(project);
  const chips = [...earlier, ...fresh];
  const keys = Buffer.concat(chips.map(({ key }) => key));
  const share = Math.max(Math.ceil(fresh.length / workers.size), ROWS_A_TURN);
  const shares = range(earlier.length, chips.length, share).map((firstNew) => ({
    keys,
    firstNew,
    end: Math.min(firstNew + share, chips.length),
  }));
  const parts = await Array.fromAsync(workers.map('shortlistChips', shares, job.signal));
  const wanted = [...union(...parts.map((part) => part.wanted))];
  const grouping = await workers.run('confirmGroups', {
    parts: parts.map(({ shortlist, copies }) => ({ shortlist, copies })),
    spots: chips.map(({ spot }) => spot),
    wanted,
    earlier: { looks: firstsOf(earlier.map(({ look }) => look)), groups: firstsOf(earlier.map(({ group }) => group)) },
    textures: await texturesOf(
      project,
      wanted.map((chip) => chips[chip]),
    ),
  });
  job.signal.throwIfAborted();
  await saveGrouping(project, chips, grouping);
}

const lastRuns = new WeakMap<Project, Promise<unknown>>();

/**
 * Groups the chips that are new since it last ran, and reads no others. It follows each import, and whatever measures a
 * model awaits it first.
 */
export function groupChips(workers: WorkerPool, project: Project, job: Job): Promise<void> {
  const run = Promise.allSettled([lastRuns.get(project)]).then(() => groupNewChips(workers, project, job));
  lastRuns.set(project, run);
  return run;
}
