/**
 * Where a model keeps its method's data. A `Record` is that data in some form: stored, named by its hash, or decoded.
 * Nothing outside the method looks into one.
 */
export interface Records<Record> {
  /** Trained once, on the first classes. Every class was learned through it. */
  shared?: Record;
  /** `negatives` is from the chips of which the analyst said "this is not" that class. */
  classes: { learned: Record; negatives?: Record }[];
  /** From the chips that are not a target. */
  background?: Record;
  /** From the last step over all classes. It holds for no other set of them. */
  joint?: Record;
}

/** With every field set, so that it replaces all of another's when it is spread over that. */
type AllRecords<Record> = { [Field in keyof Required<Records<Record>>]: Records<Record>[Field] };

export function recordsOf<Record>({ shared, classes, background, joint }: Records<Record>): Record[] {
  const ofClasses = classes.flatMap(({ learned, negatives }) => [learned, negatives]);
  return [shared, ...ofClasses, background, joint].filter((record) => record !== undefined);
}

export function mapRecords<From extends object | string, To>(
  { shared, classes, background, joint }: Records<From>,
  change: (record: From) => To,
): AllRecords<To> {
  const changed = (record?: From): To | undefined => (record === undefined ? undefined : change(record));
  return {
    shared: changed(shared),
    classes: classes.map(({ learned, negatives }) => ({ learned: change(learned), negatives: changed(negatives) })),
    background: changed(background),
    joint: changed(joint),
  };
}

/** The classes of a model with these records in place of their own. */
export function withRecords<Class extends object, Record>(
  classes: Class[],
  records: AllRecords<Record>,
): Omit<AllRecords<Record>, 'classes'> & {
  classes: (Omit<Class, 'learned' | 'negatives'> & Records<Record>['classes'][number])[];
} {
  return { ...records, classes: classes.map((one, index) => ({ ...one, ...records.classes[index] })) };
}
