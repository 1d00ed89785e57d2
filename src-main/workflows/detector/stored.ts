import { decode } from 'cbor-x';
import { LRUCache } from 'lru-cache';
import { DETECTOR_REVISION, type Detector } from '../../detection/learned/detector.ts';
import { UserError } from '../../errors.ts';
import type { Learned } from '../../recognition/model.ts';

/** A review shows two, and is asked for at every change to the project. */
const decoded = new LRUCache<string, Detector>({ max: 3 });

export function detectorIn(record: Learned): Detector {
  if (record.revision > DETECTOR_REVISION)
    throw new UserError('This detector was made by a later Trihedral than this one. Update Trihedral.');
  if (!decoded.has(record.hash)) decoded.set(record.hash, decode(record.data()) as Detector);
  return decoded.get(record.hash)!;
}
