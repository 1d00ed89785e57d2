import type { LoadedModel, Stored } from '../recogniser.ts';

/** A fused model as one of its two methods sees it, without the negative examples that this one has not learned. */
export function halfOf<Class, Name extends keyof Class & string, HalfSettings>(
  { classes, background, ...model }: LoadedModel<Class, unknown>,
  name: Name,
  settings: HalfSettings,
): LoadedModel<NonNullable<Class[Name]>, HalfSettings> {
  type Half = Stored<NonNullable<Class[Name]>>;
  const half = ({ id, revision, data }: Stored<Class>): Half => ({ id, revision, data: data[name]! });
  const halfIfAny = (record?: Stored<Class>): Half | undefined => (record?.data[name] ? half(record) : undefined);
  return {
    ...model,
    settings,
    classes: classes.map(({ learned, negatives }) => ({ learned: half(learned), negatives: halfIfAny(negatives) })),
    background: halfIfAny(background),
  };
}
