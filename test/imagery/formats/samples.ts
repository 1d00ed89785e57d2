// Generated files of each format, and ways to read them back.
import { Transformer } from '@napi-rs/image';
import { randomLcg } from 'd3-random';
import { File, ready } from 'h5wasm/node';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { wholeImage } from '../../../src-main/imagery/chip.ts';
import { openRaster } from '../../../src-main/imagery/open.ts';
import { scratchFolder } from '../../support/data.ts';
import { bytesIn } from '../../support/tiff-writer.ts';

const folder = scratchFolder();
let count = 0;

/** The name has no extension, since formats are known by their content. */
export function saved(bytes) {
  const path = join(folder, `scène ${count++}`);
  writeFileSync(path, bytes);
  return path;
}

export async function readBack(bytes, { region, step, ...options } = {}) {
  const raster = await openRaster(saved(bytes), options);
  try {
    const { values, imaginary } = await raster.read(region ?? wholeImage(raster.info), step);
    return { ...raster.info, locate: raster.locate, values: [...values], imaginary: imaginary && [...imaginary] };
  } finally {
    await raster.close();
  }
}

/** Whole numbers that every sample type holds, half of them repeats so that compressors find runs. */
export function noise(Samples, length, seed = 1) {
  const random = randomLcg(seed / 1000);
  return Samples.from({ length }, () => (random() < 0.5 ? 9 : Math.floor(random() * 128)));
}

export function windowOf(values, imageWidth, { x, y, width, height }, step) {
  const picked = [];
  for (let row = y; row < y + height; row += step) {
    for (let column = x; column < x + width; column += step) picked.push(values[row * imageWidth + column]);
  }
  return picked;
}

export function encodedAs(format, { width, height, values }) {
  const picture = Transformer.fromRgbaPixels(
    Uint8Array.from([...values].flatMap((grey) => [grey, grey, grey, 255])),
    width,
    height,
  );
  return format === 'jpeg' ? picture.jpegSync(100) : picture.bmpSync();
}

export function phoenixOf({ width, height, magnitudes, phases, native = 0, fields = '' }) {
  const data = Buffer.concat([Buffer.alloc(native, 7), bytesIn(magnitudes, true), bytesIn(phases, true)]);
  const header = `\n[PhoenixHeaderVer01.04]\nPhoenixHeaderLength= 00512\nPhoenixSigSize= ${512 + data.length}
native_header_length= ${native}\nNumberOfColumns= ${width}\nNumberOfRows= ${height}\n${fields}\n[EndofPhoenixHeader]`;
  return Buffer.concat([Buffer.from(header.padEnd(512)), data]);
}

export function npyOf(descr, shape, values, fortran = false) {
  const header = `{'descr': ${descr[0] === '[' ? descr : `'${descr}'`}, 'fortran_order': ${fortran ? 'True' : 'False'}, 'shape': (${shape.join(', ')}), }`;
  return Buffer.concat([
    Buffer.from(`\x93NUMPY\x01\0\x76\0${header.padEnd(117)}\n`, 'latin1'),
    bytesIn(values, descr[0] === '>'),
  ]);
}

const MAT_TYPES = {
  Int8Array: 1,
  Uint8Array: 2,
  Int16Array: 3,
  Uint16Array: 4,
  Int32Array: 5,
  Uint32Array: 6,
  Float64Array: 9,
};

/** Each variable is a number, `{shape, parts}` with its values column by column, or `{fields}`. */
export function mat5Of(variables, { bigEndian = false, compressed = false } = {}) {
  const tagged = (type, bytes, length = Math.ceil(bytes.length / 8) * 8) =>
    Buffer.concat([bytesIn(Uint32Array.of(type, bytes.length), bigEndian), bytes], 8 + length);
  const element = (array) => tagged(MAT_TYPES[array.constructor.name], bytesIn(array, bigEndian));
  const text = (letters) => element(Int8Array.from(Buffer.from(letters)));
  const matrix = (name, variable) => {
    const { shape = [1, 1], parts = [Float64Array.of(Number(variable))], fields, logical } = variable;
    const body = fields
      ? [
          element(Int32Array.of(32)),
          text(Object.keys(fields).reduce((names, field) => names + field.padEnd(32, '\0'), '')),
          ...Object.values(fields).map((field) => matrix('', field)),
        ]
      : parts.map(element);
    const flags = element(Uint32Array.of(fields ? 2 : parts.length === 2 ? 0x806 : logical ? 0x209 : 6, 0));
    return tagged(14, Buffer.concat([flags, element(Int32Array.from(shape)), text(name), ...body]));
  };
  const pack = (bytes) => (compressed ? tagged(15, deflateSync(bytes), deflateSync(bytes).length) : bytes);
  const header = Buffer.from('MATLAB 5.0 MAT-file'.padEnd(124) + (bigEndian ? '\x01\0MI' : '\0\x01IM'));
  return Buffer.concat([header, ...Object.entries(variables).map(([name, variable]) => pack(matrix(name, variable)))]);
}

export async function mat73Of(datasets) {
  await ready;
  const path = join(folder, `${count++}.h5`);
  const file = new File(path, 'w');
  for (const dataset of datasets) file.create_dataset(dataset);
  file.close();
  return Buffer.concat([Buffer.from('MATLAB 7.3 MAT-file'.padEnd(512)), readFileSync(path)]);
}

const digits = (value, length) => String(value).padStart(length, '0');

/** Each segment has `width`, `height`, `type` (PVTYPE), `channels` and their `roles`, and perhaps a layout. */
export function nitfOf(segments, ...xmls) {
  const images = segments.map(
    ({
      width,
      height,
      type,
      channels,
      roles,
      mode = 'P',
      block = [width, height],
      corners,
      cornerSystem = 'D',
      tables = [],
      compression = 'NC',
    }) => {
      const grid = [Math.ceil(width / block[0]), Math.ceil(height / block[1])];
      const lengths = { c: channels.length, b: grid[0] * grid[1], y: block[1], x: block[0] };
      let places = [{}];
      for (const axis of { P: 'byxc', R: 'bycx', B: 'bcyx', S: 'cbyx' }[mode]) {
        places = places.flatMap((place) =>
          Array.from({ length: lengths[axis] }, (_, index) => ({ ...place, [axis]: index })),
        );
      }
      const samples = channels[0].constructor.from(
        places,
        ({ c, b, y, x }) =>
          channels[c][(Math.floor(b / grid[0]) * block[1] + y) * width + (b % grid[0]) * block[0] + x] ?? 0,
      );
      const lookup = tables.length + (tables.length > 0 ? digits(tables[0].length, 5) + tables.join('') : '');
      const header = [
        'IM'.padEnd(333) +
          digits(height, 8) +
          digits(width, 8) +
          type.padEnd(22) +
          (corners ? cornerSystem + corners : ' '),
        `0${compression}${roles.length}${roles.map((role) => `  ${role.padEnd(6)}N   ${lookup}`).join('')}0${mode}`,
        [...grid, ...block].map((value) => digits(value, 4)).join('') +
          digits(8 * samples.BYTES_PER_ELEMENT, 2) +
          '0'.repeat(30),
      ];
      return [Buffer.from(header.join('')), bytesIn(samples, true)];
    },
  );
  const extensions = xmls.filter(Boolean).map((xml) => [Buffer.from('DE'.padEnd(200)), Buffer.from(xml)]);
  const list = (items, headerDigits, dataDigits) =>
    digits(items.length, 3) +
    items.map(([header, data]) => digits(header.length, headerDigits) + digits(data.length, dataDigits)).join('');
  const lists = list(images, 6, 10) + '0'.repeat(9) + list(extensions, 4, 9) + '0'.repeat(13);
  return Buffer.concat([
    Buffer.from('NITF02.10'.padEnd(354) + digits(360 + lists.length, 6) + lists),
    ...images.flat(),
    ...extensions.flat(),
  ]);
}
