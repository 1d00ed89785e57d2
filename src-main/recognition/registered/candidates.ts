// The appearances of a model's classes and negative examples, ready to be scored.
import type { LoadedModel, Stored } from '../recogniser.ts';
import { appearancesOf, isProvisional, type Appearance, type StoredClass } from './class-model.ts';
import type { Layer } from './field.ts';
import { biasFor, Matcher } from './matching.ts';

export interface Candidate {
  /** The place of the class that it shows, or that it speaks against. What is not a target speaks against all. */
  owner?: number;
  kind: 'established' | 'provisional' | 'negative';
  appearance: Appearance;
  matchers: { whole: Matcher } & Partial<Record<Layer, Matcher>>;
  /** Its class's appearance one zoom step out, if this one is there only to meet smaller classes. */
  wider?: Appearance;
}

function candidatesFrom(
  { id, data }: Stored<StoredClass>,
  owner: number | undefined,
  isNegative: boolean,
): Candidate[] {
  const appearances = appearancesOf(data);
  return appearances.map((appearance, place) => {
    const { frame, groupCount, whole, returns } = appearance;
    const kind = isNegative ? 'negative' : isProvisional(appearance) ? 'provisional' : 'established';
    const options = {
      key: `${id} ${place}`,
      frame,
      // A few negative examples should rule out what is like them, and no more.
      bias: isNegative ? 0 : biasFor(groupCount),
      established: kind === 'established' ? owner : undefined,
    };
    const outward = JSON.stringify({ ...frame, zoom: 2 * frame.zoom });
    return {
      owner,
      kind,
      appearance,
      matchers: { whole: new Matcher(whole, options), returns: returns && new Matcher(returns, options) },
      wider: appearances.find((other) => JSON.stringify(other.frame) === outward),
    };
  });
}

export function candidatesOf({ classes, background }: LoadedModel<StoredClass>): Candidate[] {
  return [
    ...classes.flatMap(({ learned }, owner) => candidatesFrom(learned, owner, false)),
    ...classes.flatMap(({ negatives }, owner) => (negatives ? candidatesFrom(negatives, owner, true) : [])),
    ...(background ? candidatesFrom(background, undefined, true) : []),
  ];
}
