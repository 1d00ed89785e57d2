import { encode } from 'cbor-x';
import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';
import * as z from 'zod';
import { ClassName, Settings } from '../../src-preload/shared/terms.ts';
import { UserError } from '../errors.ts';
import { completeSettings, methodNamed, methods } from './methods.ts';
import { extractorFrom, partFrom, type Model, type StoredPart } from './model.ts';
import { decodePlain } from './plain-cbor.ts';

// A file is this mark, its format version in four big-endian bytes, the SHA-256 of the rest, and then one CBOR record.
export const MODEL_MARK = Buffer.from('TRIMODEL');
const FORMAT_VERSION = 1;
const CHECKSUM_START = MODEL_MARK.length + 4;
const BODY_START = CHECKSUM_START + 32;

const MAX_FILE_BYTES = 2 ** 30;

const Provenance = z.object({
  project: z.string(),
  version: z.int(),
  createdAt: z.string(),
  exportedBy: z.string(),
  approval: z.object({ by: z.string(), reason: z.string(), at: z.string() }).nullable(),
});
export type Provenance = z.infer<typeof Provenance>;

const Learned = z.object({ chipHashes: z.array(z.string()), data: z.instanceof(Uint8Array) });

const Body = z.object({
  provenance: Provenance,
  method: z.string().max(200),
  settings: Settings,
  threshold: z.number(),
  extractor: Learned.optional(),
  classes: z
    .array(Learned.extend({ name: ClassName, head: z.instanceof(Uint8Array).optional() }))
    .min(1)
    .refine((classes) => new Set(classes.map(({ name }) => name)).size === classes.length),
});

const checksumOf = (body: Uint8Array): Buffer => createHash('sha256').update(body).digest();

export function encodeModelFile(
  { method, settings, threshold, extractor, classes }: Model,
  provenance: Provenance,
): Buffer {
  const learned = (part: StoredPart): object => ({ chipHashes: part.chipHashes, data: part.data() });
  const stored = classes.map(({ name, part, head }) => ({ name, head, ...learned(part) }));
  const body = encode({
    provenance,
    method,
    settings,
    threshold,
    extractor: extractor && learned(extractor),
    classes: stored,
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

function isSound({ method, settings, extractor, classes }: z.infer<typeof Body>): boolean {
  const stored = {
    parts: classes.map(({ data }) => decodePlain(data)),
    heads: classes.flatMap(({ head }) => (head ? [decodePlain(head)] : [])),
    extractor: extractor && decodePlain(extractor.data),
  };
  return methodNamed(method).isSound(stored, completeSettings(method, settings));
}

export const nonsenseIn = (path: string): UserError =>
  new UserError(`${path} is damaged: what it holds is not a model that Trihedral made. Export it again.`);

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
    unlessThrown(() => Body.parse(decodePlain(bytes)));
  if (!body) throw refusal('is damaged or incomplete. Copy or export it again');
  if (!Object.hasOwn(methods, body.method)) {
    throw refusal(`was made by a method, ${JSON.stringify(body.method)}, that this Trihedral lacks. Update Trihedral`);
  }
  if (!unlessThrown(() => isSound(body))) throw nonsenseIn(path);
  return {
    ...body,
    file: path,
    settings: completeSettings(body.method, body.settings),
    extractor: body.extractor && extractorFrom(body.extractor.data, body.extractor.chipHashes, null),
    classes: body.classes.map(({ name, head, chipHashes, data }) => ({
      name,
      head,
      part: partFrom(data, { chipHashes, recipe: null, base: null }),
    })),
  };
}
