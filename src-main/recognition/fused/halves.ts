import type { LoadedModel, Stored } from '../recogniser.ts';

/** A fused model as one of its two methods sees it. */
export function halfOf<Class, Name extends keyof Class & string, HalfSettings>(
  { classes, background, ...model }: LoadedModel<Class, unknown>,
  name: Name,
  settings: HalfSettings,
): LoadedModel<Class[Name], HalfSettings> {
  const half = ({ id, revision, data }: Stored<Class>): Stored<Class[Name]> => ({ id, revision, data: data[name] });
  return {
    ...model,
    settings,
    classes: classes.map(({ learned, negatives }) => ({
      learned: half(learned),
      negatives: negatives && half(negatives),
    })),
    background: background && half(background),
  };
}
