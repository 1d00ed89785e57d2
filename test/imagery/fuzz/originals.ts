// One sound file for each way through the parsers.
import { writeCoco } from '../../../src-main/imagery/annotations/coco.ts';
import { writeDota } from '../../../src-main/imagery/annotations/dota.ts';
import { writeVoc } from '../../../src-main/imagery/annotations/voc.ts';
import { writeDataYaml, writeYolo } from '../../../src-main/imagery/annotations/yolo.ts';
import { greyPng } from '../../support/image-writers.ts';
import { geoKeyTags, tiffOf } from '../../support/tiff-writer.ts';
import { encodedAs, mat5Of, mat73Of, nitfOf, noise, npyOf, phoenixOf } from '../formats/samples.ts';
import { cosar } from '../products/vendors.ts';

const image = { width: 6, height: 5, values: noise(Uint8Array, 30) };
const channels = [noise(Int16Array, 30, 1), noise(Int16Array, 30, 2)];
const floats = noise(Float32Array, 30);
const matrix = { shape: [5, 6], parts: channels };
const tiePoints = {
  33922: Float64Array.of(0, 0, 0, 5, 50, 0, 9, 0, 0, 6, 50, 0, 0, 9, 0, 5, 49, 0),
  ...geoKeyTags({ 1024: 2, 2048: 4326 }),
};
const mapGrid = {
  33550: Float64Array.of(10, 10, 0),
  33922: Float64Array.of(0, 0, 0, 2e5, -1e6, 0),
  42112: '<GDALMetadata><Item name="DESCRIPTION" sample="0">VV</Item></GDALMetadata>',
  42113: '-9999',
  ...geoKeyTags({ 1024: 1, 2048: 4326, 3072: 32767, 3075: 15, 3076: 9001, 3081: [71], 3095: [-39] }),
};
const overview = { width: 3, height: 3, channels: [noise(Uint8Array, 9)], compression: 32773, tags: { 254: 1 } };
const corners = '+10.000+020.000+10.000+020.060+09.910+020.060+09.910+020.000';
const iq = { ...image, type: 'SI', channels, roles: ['I', 'Q'], corners };
const sicd = `<SICD><ImageData><NumRows>10</NumRows><PixelType>AMP8I_PHS8I</PixelType><AmpTable><Amplitude index="3">2</Amplitude>
</AmpTable></ImageData><Grid><TimeCOAPoly><Coef exponent1="0">1</Coef></TimeCOAPoly><Row><SS>2</SS></Row></Grid></SICD>`;
const polar = { ...iq, type: 'INT', channels: [image.values, image.values] };

export const IMAGES: Record<string, Buffer> = {
  JPEG: encodedAs('jpeg', image),
  BMP: encodedAs('bmp', image),
  PNG: greyPng(image),
  Phoenix: phoenixOf({ ...image, magnitudes: floats, phases: floats }),
  'complex TIFF': tiffOf({ ...image, channels, complex: true, rowsPerStrip: 3, tags: tiePoints }),
  'LZW TIFF': tiffOf({ ...image, channels, compression: 5, predictor: 2, tile: [16, 16] }, true),
  'Deflate GeoTIFF': tiffOf({ ...image, channels: [floats], compression: 8, predictor: 3, tags: mapGrid }),
  'Zstandard TIFF': tiffOf([{ ...image, channels: [image.values], compression: 50000 }, overview]),
  npy: npyOf('<i2', [5, 6], channels[0]),
  'plain MAT': mat5Of({ scene: { fields: { elevation: 15, matrix } } }),
  'compressed MAT': mat5Of({ matrix }, { compressed: true }),
  'MAT 7.3': await mat73Of([{ name: 'pixels', data: floats, shape: [6, 5], chunks: [3, 5], compression: 'gzip' }]),
  COSAR: cosar(),
  NITF: nitfOf([{ ...iq, mode: 'B', block: [4, 4] }]),
  SICD: nitfOf([polar, polar], sicd),
};

const objects = [
  { label: 'ship', box: [1, 1, 4, 3] },
  { label: 'oil rig', box: [2.5, 0, 6, 5] },
];
const scene = { ...image, name: 'scene.png', role: 'train', objects };
const classes = objects.map(({ label }) => label);

/** Each is a data set, given as its text files, of which the first is the one to damage. */
export const SETS: Record<string, Record<string, string>> = {
  VOC: { 'scene.xml': writeVoc(scene) },
  COCO: { 'all.json': writeCoco([scene], classes) },
  CVAT: {
    'annotations.xml': `<annotations><version>1.1</version><image name="scene.png" width="${scene.width}" height="${scene.height}">
      <box label="ship" xtl="1" ytl="1" xbr="4" ybr="3" rotation="20"/></image></annotations>`,
  },
  LabelMe: {
    'scene.json': JSON.stringify({
      imagePath: 'scene.png',
      shapes: objects.map(({ label, box }) => ({
        label,
        shape_type: 'rectangle',
        points: [box.slice(0, 2), box.slice(2)],
      })),
    }),
  },
  DOTA: { 'scene.txt': writeDota(scene) },
  YOLO: { 'scene.txt': writeYolo(scene, classes, 'upright') },
  'YOLO classes': {
    'data.yaml': writeDataYaml(classes, { train: '.', val: '.' }),
    'scene.txt': writeYolo(scene, classes, 'oriented'),
  },
};
