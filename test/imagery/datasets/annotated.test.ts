import { describe, expect, test } from 'vitest';
import { IMAGE, planOf, treeOf } from './tree.ts';

const SHIP = { label: 'ship', box: [20, 10, 60, 30] };

const vocObject = (name = 'ship', [xmin, ymin, xmax, ymax]: unknown[] = [21, 11, 60, 30]) =>
  `<object><name>${name}</name><bndbox><xmin>${xmin}</xmin><ymin>${ymin}</ymin><xmax>${xmax}</xmax><ymax>${ymax}</ymax></bndbox></object>`;
const voc = (filename = 'a.png', body = vocObject()) =>
  `<?xml version="1.0"?>\n<annotation><filename>${filename}</filename>\n${body}</annotation>\n`;
const size = (width, height) => `<size><width>${width}</width><height>${height}</height></size>`;
const cocoObject = { image_id: 0, category_id: 7, bbox: [20, 10, 40, 20] };
const coco = (file_name = 'a.png', annotations: object[] = [cocoObject]) =>
  JSON.stringify({ images: [{ id: 0, file_name }], categories: [{ id: 7, name: 'ship' }], annotations });
const YOLO = '0 0.2 0.2 0.2 0.2\n';
const DOTA = '20 10 60 10 60 30 20 30 ship 0\n';

describe('layouts, given whole, by the image alone and by the annotation file alone', () => {
  test.each([
    ['a.png', 'a.xml', voc(), {}],
    ['A.PNG', 'a.XML', voc('stale.jpg'), {}],
    ['a.png', 'a.png.xml', voc(), {}],
    ['JPEGImages/a.png', 'Annotations/a.xml', voc(), {}],
    ['images/a.png', 'labels/all.xml', `<annotations>${voc('C:\\data\\a.jpg').split('?>')[1]}</annotations>`, {}],
    ['images/a.png', 'annotations.json', coco(), {}],
    ['images/a.png', 'instances.json', coco('images/a.png'), {}],
    ['val2017/a.png', 'annotations/instances_val2017.json', coco(), {}, 'test'],
    ['images/train/a.png', 'annotations/train.json', coco('/home/x/a.png'), {}, 'train'],
    ['valid/a.png', 'valid/_annotations.coco.json', coco(), { 'train/.keep': '' }, 'test'],
    ['a.png', 'a.txt', YOLO, { 'classes.txt': 'ship\r\n' }],
    ['obj_data/a.png', 'obj_data/a.txt', YOLO, { 'obj.names': 'ship' }],
    [
      'images/val/a.png',
      'labels/val/a.txt',
      YOLO,
      { 'data.yaml': 'names:\n  0: ship', 'images/train/.keep': '' },
      'test',
    ],
    ['train/images/a.png', 'train/labels/a.txt', YOLO, { 'set.yml': "names: ['ship']", 'test/.keep': '' }, 'train'],
    ['images/a.png', 'labelTxt-v1.5/a.txt', DOTA, {}],
  ])('%s with %s', async (path, document, text, others, role?) => {
    const root = treeOf({ [path]: IMAGE, [document]: text, ...others });
    for (const given of ['.', path, document]) {
      expect(await planOf(root, [given])).toEqual({ items: [{ path, role, objects: [SHIP] }], rejected: [] });
    }
  });
});

const planWith = (document, text) => planOf(treeOf({ 'a.png': IMAGE, 'classes.txt': 'ship', [document]: text }));

test.each([
  ['UTF-16', 'a.xml', Buffer.from(`\uFEFF${voc()}`, 'utf16le')],
  [
    'a legacy encoding outside the names',
    'a.xml',
    Buffer.from(voc('a.png', `<folder>\xb4\xac</folder>${vocObject()}`), 'latin1'),
  ],
  ['exchanged corners and decimal commas', 'a.xml', voc('a.png', vocObject(' ship ', ['60,0', 30, 21, 11]))],
  ['records joined with their prologues', 'b.xml', `${voc()}\uFEFF${voc().replace('\n', '<!DOCTYPE annotation>')}`],
  [
    "VOC's own source element",
    'a.xml',
    voc('a.png', `<source><annotation>VOC2007</annotation></source>${vocObject()}`),
  ],
  ['CDATA and a comment', 'a.xml', voc('a.png', `${vocObject('<![CDATA[ship]]>')}<!-- ${vocObject('old')} -->`)],
  ['a size of zero', 'a.xml', voc('a.png', size(0, 0) + vocObject())],
  ['width and height exchanged', 'a.xml', voc('a.png', size(100, 200) + vocObject())],
  [
    'a part inside an object',
    'a.xml',
    voc('a.png', vocObject().replace('</name>', `</name>${vocObject('mast').replaceAll('object', 'part')}`)),
  ],
  [
    'a turned box',
    'a.xml',
    voc(
      'a.png',
      `<object><name>ship</name><robndbox><cx>40</cx><cy>20</cy><w>20</w><h>40</h><angle>${Math.PI / 2}</angle></robndbox></object>`,
    ),
  ],
  [
    'ids as text, and a crowd',
    'b.json',
    coco('a.png', [
      { ...cocoObject, image_id: '0' },
      { ...cocoObject, bbox: [1, 1, 9, 9], iscrowd: 1 },
    ]),
  ],
  [
    'an outline with no bbox',
    'b.json',
    coco('a.png', [{ ...cocoObject, bbox: [], segmentation: [[20, 10, 60, 10, 60, 30, 40, 25, 20, 30]] }]),
  ],
  ['a BOM, CRLF and tabs', 'a.txt', '\uFEFF\r\n0.0\t2e-1\t0.2  0.2 0.2 \r\n\r\n'],
  ['decimal commas', 'a.txt', YOLO.replaceAll('.', ',')],
  ['a polygon', 'a.txt', '0 0.1 0.1 0.3 0.1 0.3 0.3 0.1 0.3'],
  ['DOTA headers and no difficulty', 'a.txt', `imagesource:GF-3\ngsd:null\n${DOTA.replace(' 0\n', '')}`],
  ['DOTA with a comma at the end', 'a.txt', DOTA.replace('\n', ',')],
  ['semicolons and decimal commas', 'a.txt', '0;0,2;0,2;0,2;0,2'],
  [
    "SSDD's corners",
    'a.xml',
    voc(
      'a.png',
      '<object><name>ship</name><rotated_bndbox><x1>20</x1><y1>10</y1><x2>60</x2><y2>10</y2><x3>60</x3><y3>30</y3><x4>20</x4><y4>30</y4></rotated_bndbox></object>',
    ),
  ],
  ['DOTA with commas', 'a.txt', DOTA.replaceAll(' ', ',')],
])('%s', async (_, document, text) => {
  expect(await planWith(document, text)).toEqual({ items: [{ path: 'a.png', objects: [SHIP] }], rejected: [] });
});

test.each([
  ['a.xml', voc('a.png', `${vocObject()}\n${vocObject('ship', [1, 'x', 3, 4])}`), 'line 4: ymin is "x", not a number'],
  ['a.xml', voc('a.png', `${vocObject('')}\n${vocObject()}`), 'line 3: the object has no class name'],
  [
    'a.xml',
    Buffer.from(voc('a.png', vocObject() + vocObject('\xe9')), 'latin1'),
    'line 3: the class name is not UTF-8',
  ],
  ['a.xml', voc('a.png', vocObject() + vocObject('ship', [300, 1, 320, 9])), 'line 3: the box covers no part of a.png'],
  ['b.json', coco('a.png', [cocoObject, { ...cocoObject, category_id: 1 }]), 'annotation 2: no category has the id 1'],
  ['b.json', coco('a.png', [{ ...cocoObject, image_id: 5 }, cocoObject]), 'annotation 1: no image has the id 5'],
  ['b.json', coco('a.png', [cocoObject, { ...cocoObject, bbox: [1, 2] }]), 'annotation 2: bbox must be four numbers'],
  ['a.txt', `${YOLO}\n1 0.5 0.5 0.1 0.1`, 'line 3: class 1 is not in the list'],
  ['a.txt', `0 40 20 40 20\n${YOLO}`, 'line 1: 40 is not a share'],
  ['a.txt', `${DOTA}1 2 3 4 ship`, 'line 2: a DOTA line has eight coordinates'],
])('a bad record costs only itself: %s, %#', async (path, text, reason) => {
  expect(await planWith(path, text)).toEqual({
    items: [{ path: 'a.png', objects: [SHIP] }],
    rejected: [{ path, reason: expect.stringContaining(reason) }],
  });
});

test.each([
  ['a.xml', voc().slice(0, -30), 'the XML is broken'],
  ['a.xml', '', 'empty'],
  ['a.xml', voc('a.png', size(400, 200) + vocObject()), 'drawn on 400 × 200 pixels, but a.png has 200 × 100'],
  ['a.json', coco().slice(0, -9), 'the JSON is broken'],
  ['a.json', '{"objects": []}', 'none of the formats'],
  ['a.txt', `"${YOLO.trim()}"`, 'line 1: field 1'],
  ['b.xml', voc('b.png'), 'no image was found'],
  ['b.txt', YOLO, 'no image was found'],
])('a bad file gives no box: %s, %#', async (path, text, reason) => {
  const { items, rejected } = await planWith(path, text);
  expect(items.flatMap(({ objects = [] }) => objects)).toEqual([]);
  expect(rejected).toEqual([{ path, reason: expect.stringContaining(reason) }]);
});

test('a few missing images are named, but the rest of a large collection is not', async () => {
  const joined = (count) => voc() + Array.from({ length: count }, (_, index) => voc(`${index}.png`)).join('');
  expect((await planWith('all.xml', joined(2))).rejected).toEqual([
    { path: 'all.xml', reason: expect.stringContaining('0.png') },
  ]);
  expect(await planWith('all.xml', joined(500))).toEqual({ items: [{ path: 'a.png', objects: [SHIP] }], rejected: [] });
});

test('a flood of faults is counted', async () => {
  const { rejected } = await planWith('a.txt', '9 0.5 0.5 0.1 0.1\n'.repeat(1000));
  expect(rejected).toHaveLength(21);
  expect(rejected.at(-1).reason).toBe('and 980 more faults');
});

test('ImageSets give roles, and an image without annotations is an empty scene', async () => {
  const images = Object.fromEntries(['a', 'b', 'c'].map((name) => [`JPEGImages/${name}.png`, IMAGE]));
  const lists = {
    'ImageSets/Main/trainval.txt': 'a\nb\n',
    'ImageSets/Main/val.txt': 'b\n',
    'ImageSets/Main/ship_val.txt': 'b 1\n',
  };
  expect(await planOf(treeOf({ ...images, ...lists, 'Annotations/a.xml': voc(), 'Annotations/b.xml': voc() }))).toEqual(
    {
      items: [
        { path: 'JPEGImages/a.png', role: 'train', objects: [SHIP] },
        { path: 'JPEGImages/b.png', role: 'test', objects: [SHIP] },
        { path: 'JPEGImages/c.png', objects: [] },
      ],
      rejected: [],
    },
  );
});

test('images of one name in two splits keep their own boxes', async () => {
  const other = coco('a.png', [{ ...cocoObject, bbox: [0, 0, 5, 5] }]);
  const { items } = await planOf(
    treeOf({
      'train/a.png': IMAGE,
      'test/a.png': IMAGE,
      'annotations/train.json': coco(),
      'annotations/test.json': other,
    }),
  );
  expect(items.map(({ role, objects }) => [role, ...objects.map(({ box }) => box)])).toEqual([
    ['test', [0, 0, 5, 5]],
    ['train', SHIP.box],
  ]);
});

test('a set in several formats is read once', async () => {
  const { items } = await planOf(treeOf({ 'a.png': IMAGE, 'a.xml': voc(), 'a.txt': YOLO, 'all.json': coco() }));
  expect(items).toEqual([{ path: 'a.png', objects: [SHIP] }]);
});

test('a record cannot reach an image outside its set', async () => {
  const { items } = await planOf(treeOf({ 'secret/a.png': IMAGE, 'set/all.json': coco('../secret/a.png') }), ['set']);
  expect(items).toEqual([]);
});

test('images whose annotation file is broken are not a class called images', async () => {
  const { items } = await planOf(treeOf({ 'images/a.png': IMAGE, 'annotations.json': coco().slice(0, -9) }));
  expect(items).toEqual([{ path: 'images/a.png', objects: [] }]);
});

test.each([
  ['a.txt', `${'\n'.repeat(1e6)}prose`],
  ['a.txt', `0 0.1 0.1 0.1 ${'1'.repeat(1e6)}x`],
  ['a.txt', `0${'\r'.repeat(1e6)}0`],
  ['a.xml', voc('a.png', '<?xml '.repeat(2e5))],
])('a megabyte of one thing is no trap for a pattern: %s, %#', async (path, text) => {
  expect((await planWith(path, text)).items.flatMap(({ objects = [] }) => objects)).toEqual([]);
});
