import { encode } from 'cbor-x';
import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';
import * as z from 'zod';
import { MeasuredOn } from '../../src-preload/shared/evaluation/measured-on.ts';
import { ClassName, Settings } from '../../src-preload/shared/terms.ts';
import { Detector, DETECTOR_REVISION } from '../detection/learned/detector.ts';
import { UserError } from '../errors.ts';
import { logDoubt } from '../log.ts';
import { completeSettings, methodNamed, methods } from './methods.ts';
import { learnedFrom, type Learned as Stored, type Model } from './model.ts';
import { decodePlain } from './plain-cbor.ts';
import { mapRecords, recordsOf, withRecords } from './records.ts';

// A file is this mark, its format version in four big-endian bytes, the SHA-256 of the rest, and then one CBOR record.
export const MODEL_MARK = Buffer.from('TRIMODEL');
const FORMAT_VERSION = 2;
const CHECKSUM_START = MODEL_MARK.length + 4;
const BODY_START = CHECKSUM_START + 32;

const MAX_FILE_BYTES = 2 ** 30;

const Provenance = z.object({
  project: z.string(),
  version: z.int(),
  createdAt: z.string(),
  exportedBy: z.string(),
  approval: z.object({ by: z.string(), reason: z.string(), at: z.string() }).nullable(),
  measuredOn: MeasuredOn.optional(),
});
export type Provenance = z.infer<typeof Provenance>;

const Bytes = z.instanceof(Uint8Array);
const Revision = z.int().positive();
const Learned = z.object({ revision: Revision, chipHashes: z.array(z.string()), data: Bytes });

const Body = z.object({
  provenance: Provenance,
  method: z.string().max(200),
  revision: Revision,
  settings: Settings,
  threshold: z.number(),
  shared: Learned.optional(),
  classes: z
    .array(z.object({ name: ClassName, provisional: z.boolean(), learned: Learned, negatives: Learned.optional() }))
    .min(1)
    .refine((classes) => new Set(classes.map(({ name }) => name)).size === classes.length),
  background: Learned.optional(),
  joint: Learned.optional(),
  detector: Learned.optional(),
});
type Body = z.infer<typeof Body>;

const Format1Learned = Learned.omit({ revision: true });

/** Format 1 had no revisions, and kept the weights of MPFR's classifier class by class. */
const Format1Body = z
  .looseObject({
    extractor: Format1Learned.optional(),
    classes: z.array(Format1Learned.extend({ name: z.string(), head: Bytes.optional() })),
  })
  .transform(({ extractor, classes, ...rest }) => {
    const heads = classes.flatMap(({ head }) => (head ? [decodePlain(head)] : []));
    return {
      ...rest,
      revision: 1,
      shared: extractor && { ...extractor, revision: 1 },
      classes: classes.map(({ name, ...learned }) => ({
        name,
        provisional: false,
        learned: { ...learned, revision: 1 },
      })),
      joint: heads.length > 0 ? { revision: 1, chipHashes: [], data: encode(heads) } : undefined,
    };
  });

const checksumOf = (body: Uint8Array): Buffer => createHash('sha256').update(body).digest();

export function encodeModelFile(model: Model, provenance: Provenance): Buffer {
  const { method, revision, settings, threshold } = model;
  const entryOf = (one: Stored): object => ({ revision: one.revision, chipHashes: one.chipHashes, data: one.data() });
  const [records, detector] = [mapRecords(model, entryOf), model.detector && entryOf(model.detector)];
  const classes = model.classes.map(({ name, provisional }) => ({ name, provisional }));
  const body = encode({
    provenance,
    method,
    revision,
    settings,
    threshold,
    detector,
    ...withRecords(classes, records),
  });
  const version = Buffer.alloc(4);
  version.writeUInt32BE(FORMAT_VERSION);
  return Buffer.concat([MODEL_MARK, version, checksumOf(body), body]);
}

/** The checksum guards against damage, but not against a file that some other program has made. */
function unlessThrown<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function validate(body: Body): boolean {
  const records = mapRecords(body, ({ revision, data }) => ({ id: '', revision, data: decodePlain(data) }));
  const settings = completeSettings(body.method, body.settings);
  if (body.detector) Detector.parse(decodePlain(body.detector.data));
  return methodNamed(body.method).validate({ ...records, revision: body.revision, settings });
}

export function nonsenseIn(path: string, cause?: unknown): UserError {
  const doubt = cause === undefined ? '' : ` (${logDoubt(path, cause)})`;
  return new UserError(
    `${path} is damaged: what it holds is not a model that Trihedral made${doubt}. Export it again.`,
  );
}

export async function readModelFile(path: string): Promise<Model & { provenance: Provenance }> {
  const refusal = (cause: string): UserError => new UserError(`${path} ${cause}.`);
  await using file = await open(path);
  const stats = await file.stat();
  const head = Buffer.alloc(BODY_START);
  if (stats.isFile()) await file.read(head, 0, BODY_START, 0);
  if (!MODEL_MARK.equals(head.subarray(0, MODEL_MARK.length))) throw refusal('is not a Trihedral model file');
  const version = head.readUInt32BE(MODEL_MARK.length);
  if (version > FORMAT_VERSION) {
    throw refusal(`has format version ${version}, and this Trihedral reads up to ${FORMAT_VERSION}. Update Trihedral`);
  }
  if (stats.size > MAX_FILE_BYTES) throw refusal('is larger than the 1 GiB that a model file may be');

  const bytes = (await file.readFile()).subarray(BODY_START);
  const body =
    version > 0 &&
    checksumOf(bytes).equals(head.subarray(CHECKSUM_START)) &&
    unlessThrown(() => Body.parse(version === 1 ? Format1Body.parse(decodePlain(bytes)) : decodePlain(bytes)));
  if (!body) throw refusal('is damaged or incomplete. Copy or export it again');
  if (!Object.hasOwn(methods, body.method)) {
    throw refusal(`was made by a method, ${JSON.stringify(body.method)}, that this Trihedral lacks. Update Trihedral`);
  }
  if ([body, ...recordsOf(body)].some(({ revision }) => revision > methods[body.method].revision)) {
    throw refusal(`was made by a later revision of ${body.method} than this Trihedral has. Update Trihedral`);
  }
  if (body.detector && body.detector.revision > DETECTOR_REVISION)
    throw refusal('holds a later kind of detector than this Trihedral has. Update Trihedral');
  if (!unlessThrown(() => validate(body))) throw nonsenseIn(path);
  const storedOf = ({ data, ...origin }: z.infer<typeof Learned>): Stored =>
    learnedFrom(data, { ...origin, cacheKey: null });
  return {
    ...body,
    ...withRecords(body.classes, mapRecords(body, storedOf)),
    detector: body.detector && storedOf(body.detector),
    file: path,
    settings: completeSettings(body.method, body.settings),
  };
}
