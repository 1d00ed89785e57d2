// What each command does to a target, wherever it was given.
import type { Command, Outcome, Provenance, TargetDecision } from '../../../src-preload/contract/targets.ts';
import { count, counted } from '../../../src-preload/shared/words.ts';
import { UserError } from '../../errors.ts';
import { systemUser } from '../../store/history.ts';
import type { Project } from '../../store/project.ts';
import type { Patch } from '../../store/table.ts';
import type { Target } from '../../store/targets.ts';
import { giveGeometry, resetGeometry } from './geometry.ts';
import { commit, type Change, type Deed } from './steps.ts';

const FIELDS = [
  'removed',
  'sceneId',
  'hash',
  'decision',
  'classId',
  'notClassIds',
  'how',
  'confirmed',
  'givenRole',
  'settledRole',
  'role',
] as const;

type State = Pick<Target, 'id' | (typeof FIELDS)[number]>;

interface Effect {
  patches: Patch<Target>[];
  /** It is given the targets that change, as "3 chips". */
  deed: (targets: string) => Deed;
  notes?: Change['notes'];
}

/** The fields of a decision that is made now. */
export function decided(decision: TargetDecision, classId: number | null, how: Provenance): Partial<Target> {
  return { decision, classId, how, confirmed: 0, decidedBy: systemUser(), decidedAt: new Date().toISOString() };
}

/** A test chip that goes to another class stays in the test, where the app would otherwise choose its role anew. */
export const keptInTest = ({ role, settledRole }: Pick<Target, 'role' | 'settledRole'>): Partial<Target> =>
  role === 'test' && settledRole === null ? { givenRole: role } : {};

const patchesOf = (states: State[], values: Partial<Target>): Patch<Target>[] =>
  states.map(({ id }) => ({ id, ...values }));

const noteOf = ({ length }: unknown[], one: string, many: string): string | false =>
  length > 0 && `${count(length)} ${length === 1 ? one : many}.`;

const namesOf = (project: Project, classIds: Iterable<number>): string =>
  [...new Set(classIds)].map((id) => project.classes.state(id).name).join(' or ');

function label(project: Project, states: State[], name: string, keepLabels = false): Effect {
  const taker = project.classes.forLabel(name);
  const others = states.filter(({ classId }) => classId !== null && classId !== taker.id);
  const changed = states.filter(({ classId, how }) =>
    classId === taker.id ? how === 'accepted' : !(keepLabels && classId !== null),
  );
  const values = decided('labelled', taker.id, 'manual');
  const patches = changed.map(({ id, decision, how, ...roles }): Patch<Target> => ({
    id,
    ...values,
    ...keptInTest(roles),
    corrected: decision === 'open' && how === null ? 0 : 1,
  }));
  return {
    patches,
    deed: (targets) => ['Label', `${targets} as ${taker.name}`],
    notes: [
      keepLabels
        ? noteOf(others, 'keeps the label that it had', 'keep the labels that they had')
        : noteOf(others, 'had another label', 'had other labels'),
      taker.retired === 1 && `${taker.name} is retired, so no model learns it.`,
    ],
  };
}

function accept(project: Project, states: State[], version?: number): Effect {
  if (version !== undefined && version !== project.versions.live()?.version)
    throw new UserError(`Version ${version} is not the live model, so its answers cannot be accepted.`);
  const open = states.filter(({ decision }) => decision === 'open');
  // One with no chip was named only while the others were being cut, so the analyst has not seen its answer.
  const named = project.search.namedClasses(open.flatMap(({ id, hash }) => (hash === null ? [] : id)));
  const values = decided('labelled', null, 'accepted');
  const decidedAlready = states.filter(({ decision }) => decision !== 'open');
  const unnamed = open.filter(({ id }) => !named.has(id));
  return {
    patches: open.flatMap(({ id }) => (named.has(id) ? { id, ...values, classId: named.get(id) } : [])),
    deed: (targets) => ['Accept', `the model's answer for ${targets}`],
    notes: [
      noteOf(decidedAlready, 'was decided already, and stays so', 'were decided already, and stay so'),
      noteOf(unnamed, 'has no name from the model', 'have no name from the model'),
    ],
  };
}

function teach(project: Project, states: State[], version?: number): Effect {
  const accepted = accept(project, states, version).patches.map((patch) => ({ ...patch, givenRole: 'train' as const }));
  const labelled = states.filter(({ classId }) => classId !== null);
  const untaught = labelled.filter(({ givenRole }) => givenRole !== 'train');
  const tests = labelled.filter(({ role }) => role === 'test');
  return {
    patches: [...accepted, ...patchesOf(untaught, { givenRole: 'train' })],
    deed: (targets) => ['Send', `${targets} to training`],
    notes: [
      noteOf(tests, 'was a test chip', 'were test chips'),
      noteOf(states.slice(accepted.length + labelled.length), 'needs a label first', 'need a label first'),
    ],
  };
}

/** The model must not learn from its own answers, nor be tested on them, just because they came in a group. */
function takeSuggestion(project: Project, states: State[], name: string): Effect {
  const open = states.filter(({ decision }) => decision === 'open');
  const named = project.search.namedClasses(open.map(({ id }) => id));
  const { patches, deed } = label(project, open, name);
  const predicted = new Set(patches.filter(({ id, classId }) => named.get(id) === classId));
  const why = 'so by the model already, and will not train it';
  return {
    patches: patches.map((patch) => (predicted.has(patch) ? { ...patch, how: 'accepted' } : patch)),
    deed,
    notes: [noteOf([...predicted], `was named ${why}`, `were named ${why}`)],
  };
}

function affirm(project: Project, states: State[]): Effect {
  const open = states.filter(({ decision, hash }) => decision === 'open' && hash !== null);
  const possible = project.search.possibleClasses(open.map(({ id }) => id));
  const values = decided('labelled', null, 'manual');
  const others = states.filter(({ id }) => !possible.has(id));
  return {
    patches: [...possible].map(([id, classId]) => ({ id, ...values, classId })),
    deed: (targets) => ['Label', `${targets} as ${namesOf(project, possible.values()) || 'the model offers'}`],
    notes: [noteOf(others, 'has no "possibly" to confirm', 'have no "possibly" to confirm')],
  };
}

function ruleOut(project: Project, states: State[], name?: string): Effect {
  const given = name === undefined ? undefined : project.classes.takerOf(name);
  if (name !== undefined && !given) throw new UserError(`There is no class named ${name}.`);
  const ids = states.flatMap(({ id, decision }) => (decision === 'open' || decision === 'unsure' ? id : []));
  const offered = new Map(given ? [] : [...project.search.namedClasses(ids), ...project.search.possibleClasses(ids)]);
  const rulings = states.flatMap((state) => {
    // An accepted prediction is the model's word, which a person may take back. Their own label goes only by name.
    const notId = given?.id ?? (state.how === 'accepted' ? state.classId : offered.get(state.id));
    const applies = state.classId === null ? state.decision !== 'not-target' : state.classId === notId;
    const isNew = state.classId !== null || !state.notClassIds?.includes(notId!);
    return notId && applies && isNew && state.hash !== null ? { ...state, notId } : [];
  });
  const patches = rulings.map(({ id, classId, notClassIds, notId }) => ({
    id,
    notClassIds: [...new Set([...(notClassIds ?? []), notId])],
    ...(classId !== null && decided('open', null, 'manual')),
  }));
  const names =
    given?.name ??
    namesOf(
      project,
      rulings.map(({ notId }) => notId),
    );
  const [labelled, left] = [rulings.filter(({ classId }) => classId !== null), states.slice(rulings.length)];
  return {
    patches,
    deed: (targets) => ['Mark', `${targets} as not ${names || 'what the model says'}`],
    notes: [
      noteOf(labelled, 'lost its label', 'lost their labels'),
      noteOf(left, 'has nothing to rule out', 'have nothing to rule out'),
    ],
  };
}

function effectOf(project: Project, states: State[], command: Command): Effect {
  switch (command.kind) {
    case 'label': {
      if (command.name !== null) return label(project, states, command.name, command.keepLabels);
      const closed = states.filter(({ decision, notClassIds }) => decision !== 'open' || notClassIds);
      return {
        patches: patchesOf(closed, { ...decided('open', null, 'manual'), notClassIds: null }),
        deed: (targets) => ['Reopen', targets],
      };
    }
    case 'accept':
      return accept(project, states, command.version);
    case 'suggestion':
      return takeSuggestion(project, states, command.name);
    case 'affirm':
      return affirm(project, states);
    case 'rule-out':
      return ruleOut(project, states, command.name);
    case 'mark': {
      const changed = states.filter(({ decision }) => decision !== command.decision);
      const labelled = changed.filter(({ classId }) => classId !== null);
      return {
        patches: patchesOf(changed, { ...decided(command.decision, null, 'manual'), confirmed: 1 }),
        deed: (targets) => ['Mark', `${targets} as ${command.decision === 'unsure' ? 'unsure' : 'not a target'}`],
        notes: [noteOf(labelled, 'lost its label', 'lost their labels')],
      };
    }
    case 'confirm': {
      const doubtable = states.filter(({ decision, confirmed }) => decision !== 'open' && !confirmed);
      return {
        patches: patchesOf(doubtable, { confirmed: 1 }),
        deed: (targets) => ['Keep', `the label of ${targets}`],
      };
    }
    case 'role': {
      const { role } = command;
      const isBarred = ({ how }: State): boolean => role === 'test' && how === 'accepted';
      // The app may also choose anew what an update has used, which is how a split that leaks is mended.
      const differs = ({ givenRole, settledRole }: State): boolean =>
        (givenRole ?? (role ? null : settledRole)) !== role;
      const changed = states.filter((state) => differs(state) && !isBarred(state));
      const why = 'by the model, and so cannot test it';
      return {
        patches: patchesOf(changed, role ? { givenRole: role } : { givenRole: null, settledRole: null }),
        deed: (targets) => (role ? ['Use', `${targets} to ${role}`] : ['Let', `the app choose the role of ${targets}`]),
        notes: [noteOf(states.filter(isBarred), `was named ${why}`, `were named ${why}`)],
      };
    }
    case 'teach':
      return teach(project, states, command.version);
    case 'note': {
      const note = command.text.trim() || null;
      return {
        patches: patchesOf(states, { note }),
        deed: (targets) => [note === null ? 'Remove' : 'Set', `the note on ${targets}`],
      };
    }
    case 'geometry': {
      const ids = states.flatMap(({ id, hash }) => (hash === null ? [] : id));
      if (!command.geometry)
        return { patches: resetGeometry(project, ids), deed: (targets) => ['Restore', `the geometry of ${targets}`] };
      const { patches, note } = giveGeometry(project, ids, command.geometry);
      return { patches, deed: (targets) => ['Set', `the geometry of ${targets}`], notes: [note] };
    }
    case 'remove':
      return { patches: patchesOf(states, { removed: 1 }), deed: (targets) => ['Remove', targets] };
  }
}

/**
 * What a command would change. `pending` holds changes that come with it, such as a chip that has been cut for a
 * detection: the command sees them, and they are made for the targets that it changes.
 */
export function changeFor(project: Project, ids: number[], command: Command, pending: Patch<Target>[] = []): Change {
  const pendingOf = new Map(pending.map((patch) => [patch.id, patch]));
  const states = project.targets
    .read(ids, FIELDS)
    .map((state) => Object.assign(state, pendingOf.get(state.id)))
    .filter(({ removed }) => !removed);
  const { patches, deed, notes } = effectOf(project, states, command);
  const noun = states.every(({ sceneId }) => sceneId === null) ? 'chip' : 'target';
  const targets = patches.map((patch) => ({ ...pendingOf.get(patch.id), ...patch }));
  return { deeds: [deed(counted(patches.length, noun))], edits: { targets }, notes };
}

/** For targets that have their chips. `changeTargets` takes any. */
export function applyCommand(project: Project, ids: number[], command: Command, pending?: Patch<Target>[]): Outcome {
  return project.transaction(() => commit(project, changeFor(project, ids, command, pending)));
}
