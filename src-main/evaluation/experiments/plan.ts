// From the names that the user gave to the runs that they stand for.
import type { Settings } from '../../../src-preload/shared/terms.ts';
import { UserError } from '../../errors.ts';
import { completeSettings, DEFAULT_METHOD } from '../../recognition/methods.ts';
import { CUSTOM, customProtocol, type CustomProtocol } from './custom.ts';
import { protocols, spelling, type Protocol, type Published } from './protocols.ts';
import type { RivalName } from './rivals.ts';
import { studies } from './studies.ts';

export interface Learner {
  method: string;
  settings: Settings;
  rival?: RivalName;
}

export interface Run {
  protocol: string;
  definition: Protocol;
  study?: string;
  /** The variant's label in a study, and otherwise the method's name. */
  label: string;
  learner: Learner;
  published?: Published;
}

/** The tables' own names for the given ones. `few-shot` is both its sizes, and `all` every protocol that reads data. */
function ownNames(given: string[]): string[] {
  const names = [...Object.keys(protocols), CUSTOM, ...Object.keys(studies)];
  const meanings = new Map([
    ...names.map((name): [string, string[]] => [spelling(name), [name]]),
    [spelling('few-shot'), ['few-shot-5', 'few-shot-20']],
    [spelling('all'), Object.keys(protocols).filter((name) => !name.startsWith('simulated'))],
  ]);
  const chosen = given.flatMap((name) => {
    const meaning = meanings.get(spelling(name));
    if (!meaning)
      throw new UserError(`There is no protocol or study "${name}". Choose from ${names.join(', ')} and all.`);
    return meaning;
  });
  return [...new Set(chosen)];
}

const learnerOf = (method: string, settings?: Settings, rival?: RivalName): Learner => ({
  method,
  settings: completeSettings(method, settings),
  rival,
});

/** `given` changes every variant, except in what the variant itself sets. The default method is run beside them. */
function runsOfStudy(study: string, given?: Settings): Run[] {
  const { method, protocols: names, variants } = studies[study];
  return names.flatMap((protocol, index) => [
    ...variants.map(({ label, settings, rival, published }) => ({
      protocol,
      definition: protocols[protocol],
      study,
      label,
      learner: learnerOf(method, { ...given, ...settings }, rival),
      published: published?.[index],
    })),
    { protocol, definition: protocols[protocol], study, label: DEFAULT_METHOD, learner: learnerOf(DEFAULT_METHOD) },
  ]);
}

export function planRuns(
  given: string[],
  { method, settings, custom = {} }: Partial<Learner> & { custom?: CustomProtocol },
): Run[] {
  const names = ownNames(given);
  if (!names.includes(CUSTOM) && Object.values(custom).some((value) => value !== undefined))
    throw new UserError(`--order, --base, --step, --shots and --hold-out are for the protocol ${CUSTOM}. Name it.`);
  return names.flatMap((name): Run | Run[] => {
    if (!(name in studies)) {
      const definition = name === CUSTOM ? customProtocol(custom) : protocols[name];
      const learner = learnerOf(method ?? DEFAULT_METHOD, settings);
      return { protocol: name, definition, label: learner.method, learner, published: definition.published };
    }
    if (method && method !== studies[name].method) {
      throw new UserError(`${name} is a study of ${studies[name].method}, and cannot be run with ${method}.`);
    }
    return runsOfStudy(name, settings);
  });
}
