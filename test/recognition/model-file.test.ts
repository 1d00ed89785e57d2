import { decode, encode } from 'cbor-x';
import { randomLcg } from 'd3-random';
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Compute } from '../../src-main/jobs/compute.ts';
import { UNWATCHED } from '../../src-main/jobs/job.ts';
import { readModelFile } from '../../src-main/recognition/model-file.ts';
import { decodePlain } from '../../src-main/recognition/plain-cbor.ts';
import { Classifier } from '../../src-main/workflows/models/classifier.ts';
import { exportModel, importModel } from '../../src-main/workflows/models/hand-over.ts';
import { mutated } from '../imagery/fuzz/mutate.ts';
import { scratchFolder } from '../support/data.ts';
import { generatedChips } from '../support/generated-chips.ts';
import { addChips, newProject, update } from '../support/projects.ts';

const compute = new Compute();
afterAll(() => compute.close());

const CHECKSUM_START = 12;
const BODY_START = 44;
const path = join(scratchFolder(), 'm.trimodel');
const geometry = { depressionDeg: 17, spacingM: { x: 0.2, y: 0.2 } };
const chipsOf = (target, count) => generatedChips(target, count).map((chip) => ({ ...chip, geometry }));

test.each([
  ['arrays that each declare millions of items', Buffer.from('9a01000000'.repeat(1000), 'hex')],
  ['nesting with no end', Buffer.alloc(1e6, 0x81)],
  ['shared references', Buffer.from('d81c82d81d00d81d00', 'hex')],
  ['a list with no stated length', Buffer.from('9f01ff', 'hex')],
  ['NaN among weights', encode({ weights: [Float32Array.of(1, NaN)] })],
])('CBOR with %s is refused', (_, bytes) => {
  expect(() => decodePlain(bytes)).toThrow(RangeError);
});

/** The keys that lead to each field, but only through the first item of a list. */
function* routesIn(value, route = []) {
  yield route;
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return;
  for (const key of Array.isArray(value) ? ['0'] : Object.keys(value)) yield* routesIn(value[key], [...route, key]);
}

const nonsenseFor = (value) =>
  value instanceof Float32Array
    ? [undefined, value.slice(1), value.slice(value.length / 2), value.map(() => 3e38), value.map(() => 0)]
    : [undefined, 'x', ...(typeof value === 'number' ? [0, -1, 1e-30, 1e9] : [[]])];

describe.each([
  ['registered', {}],
  ['dictionary', { window: 16, rounds: 2 }],
  ['mpfr', { epochs: 1 }],
])('a %s model file with a sound checksum', (method, settings) => {
  let sound: Buffer;
  beforeAll(async () => {
    using project = newProject();
    addChips(project, 'A', chipsOf(0, 4), 'train');
    addChips(project, 'B', chipsOf(1, 1), 'train');
    await exportModel(project, await update(compute, project, { method, settings }), path);
    sound = readFileSync(path);
  });

  function write(body) {
    const checksum = createHash('sha256').update(body).digest();
    writeFileSync(path, Buffer.concat([sound.subarray(0, CHECKSUM_START), checksum, body]));
  }

  /** The sound body, with one field of the first class or of the shared data replaced. */
  function* bodiesWithNonsense() {
    const body = decode(sound.subarray(BODY_START));
    for (const holder of [body.classes[0].learned, body.shared].filter(Boolean)) {
      const { data } = holder;
      for (const route of routesIn({ record: decode(data) })) {
        const last = route.pop();
        const root = { record: decode(data) };
        const parent = route.reduce((value, key) => value[key], root);
        for (const value of last ? nonsenseFor(parent[last]) : []) {
          parent[last] = value;
          holder.data = Buffer.from(encode(root.record));
          yield encode(body);
        }
      }
      holder.data = data;
    }
  }

  const score = async () => new Classifier(compute, await readModelFile(path)).answers(chipsOf(0, 1));
  const refusal = () => ({ name: 'UserError', message: expect.stringContaining(path) });

  test('is used as it was exported', async () => {
    expect(await score()).toMatchObject([{ best: 'A' }]);
  });

  test('gives a finite answer or a refusal by name, whatever is in any field', async () => {
    const { pid } = compute;
    for (const body of bodiesWithNonsense()) {
      write(body);
      await score().then(
        ([{ known, confidence }]) => expect(known + confidence).toSatisfy(Number.isFinite),
        (error) => expect(error).toMatchObject(refusal()),
      );
    }
    expect(compute.pid).toBe(pid);
  });

  test('is read or refused by name, whatever bytes are changed', async () => {
    const random = randomLcg(1);
    const body = sound.subarray(BODY_START);
    for (let run = 0; run < 30; run++) {
      write(Buffer.concat([mutated(body.subarray(0, 1000), random), body.subarray(1000)]));
      await readModelFile(path).catch((error) => expect(error).toMatchObject(refusal()));
    }
  });

  test('leaves no trace in a project if its arrays do not fit together', async () => {
    const body = decode(sound.subarray(BODY_START));
    const part = decode(body.classes[1].learned.data);
    const holder = part.appearances?.[0].whole ?? part;
    const field = holder.atoms ? 'atoms' : 'prototypes';
    holder[field] = holder[field].slice(1);
    body.classes[1].learned.data = encode(part);
    write(encode(body));
    using project = newProject();
    await expect(importModel(compute, project, path, UNWATCHED)).rejects.toMatchObject(refusal());
    expect(project.classes.names().size).toBe(0);
  });
});
