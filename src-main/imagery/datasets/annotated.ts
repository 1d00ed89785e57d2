// Brings annotations and their images together.
import { dirname } from 'node:path';
import pMap from 'p-map';
import type { Rejection, Role } from '../../../src-preload/shared/terms.ts';
import { counted } from '../../../src-preload/shared/words.ts';
import { FORMATS } from './documents.ts';
import { CONCURRENCY, Matcher, MAX_FAULTS_LISTED, type Claim, type Sources } from './matcher.ts';
import { placeObjects, type Placed } from './objects.ts';
import { strictestOf, type Splits } from './splits.ts';

export interface Annotation extends Placed {
  role?: Role;
  /** Of the whole image. */
  label?: string;
  /** People labelled it, and all that they wrote was read. */
  isComplete: boolean;
}

export interface AnnotatedImages {
  /** By the image's path. An image is here even if the user gave only its annotation file. */
  annotations: Map<string, Annotation>;
  splits: Splits;
  /** The given text files that turned out to be part of a data set. */
  consumed: Set<string>;
  rejected: Rejection[];
}

/** Reads the annotation files among the sources, and those that lie beside the images among them. */
export async function findAnnotations(sources: Sources): Promise<AnnotatedImages> {
  const matcher = new Matcher(sources);
  await matcher.match();

  // A detector that finds nothing in an image leaves an empty record, which does not show that the image is empty.
  const hasDetections = ({ objects }: Claim): boolean => objects.some(({ detection }) => detection);
  const outputOf = ({ document, format }: Claim): string => (format === 'yolo' ? dirname(document) : document);
  const outputs = new Set([...matcher.claims.values()].flat().filter(hasDetections).map(outputOf));

  const annotationOf = async ([image, claims]: [string, Claim[]]): Promise<[string, Annotation]> => {
    const byPeople = claims.filter(
      (claim) => !outputs.has(outputOf(claim)) || claim.objects.some(({ detection }) => !detection),
    );
    const format = FORMATS.find((one) => byPeople.some((claim) => claim.format === one));
    const chosen = byPeople.filter((claim) => claim.format === format);
    const records = claims.map((claim) =>
      chosen.includes(claim) ? claim : { ...claim, objects: claim.objects.filter(({ detection }) => detection) },
    );
    const placed = await placeObjects(image, records, matcher.fault);
    // A table lists what someone has boxed so far.
    const isWhole = (claim: Claim): boolean =>
      !claim.isPartial && !hasDetections(claim) && !matcher.faults.has(claim.document);
    const isComplete = format !== undefined && format !== 'table' && chosen.every(isWhole);
    const role = strictestOf(byPeople.map((claim) => claim.role));
    return [image, { ...placed, role, label: chosen.at(0)?.label, isComplete }];
  };
  const annotations = new Map(await pMap(matcher.claims, annotationOf, { concurrency: CONCURRENCY }));

  const rejected = [...matcher.faults].flatMap(([path, faults]) => {
    const more = faults.length - MAX_FAULTS_LISTED;
    const reasons = [
      ...faults.slice(0, MAX_FAULTS_LISTED),
      ...(more > 0 ? [`and ${counted(more, 'more fault')}`] : []),
    ];
    return reasons.map((reason) => ({ path, reason }));
  });
  return { annotations, splits: matcher.splits, consumed: matcher.consumed, rejected };
}
