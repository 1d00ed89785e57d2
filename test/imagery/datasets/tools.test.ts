// Sets as labelling tools and detectors write them.
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { planImport } from '../../../src-main/imagery/datasets/plan.ts';
import { IMAGE, planOf, treeOf } from './tree.ts';

const BOX = [20, 10, 60, 30];
const SHIP = { label: 'ship', box: BOX };
const YOLO = '0 0.2 0.2 0.2 0.2';

const voc = (object, name = 'ship') => `<annotation><object><name>${name}</name>${object}</object></annotation>`;
const bndbox = (x0, y0, x1, y1) =>
  `<bndbox><xmin>${x0 + 1}</xmin><ymin>${y0 + 1}</ymin><xmax>${x1}</xmax><ymax>${y1}</ymax></bndbox>`;
const VOC = voc(bndbox(...BOX));
const coco = (annotations, images = [{ id: 1, file_name: 'a.png' }]) =>
  JSON.stringify({
    images,
    categories: [{ id: 7, name: 'ship' }],
    annotations: annotations.map((fields) => ({ image_id: 1, category_id: 7, bbox: [20, 10, 40, 20], ...fields })),
  });
const cvat = (shapes, image = 'name="a.png"') => `<annotations><image ${image}>${shapes}</image></annotations>`;
const labelMe = (...shapes) => JSON.stringify({ shapes: shapes.map((shape) => ({ label: 'ship', ...shape })) });
const RECTANGLE = { shape_type: 'rectangle', points: [BOX.slice(2), BOX.slice(0, 2)] };

const planWith = (files, given?) => planOf(treeOf({ 'a.png': IMAGE, 'classes.txt': 'ship', ...files }), given);
const rolesIn = ({ items }) => Object.fromEntries(items.map(({ path, role }) => [path, role]));

test.each([
  [
    'CVAT',
    { 'all.xml': cvat('<box label="ship" xtl="20" ytl="10" xbr="60" ybr="30" rotation="180"/><tag label="x"/>') },
  ],
  ["CVAT's ellipse", { 'all.xml': cvat('<ellipse label="ship" cx="40" cy="20" rx="10" ry="20" rotation="90"/>') }],
  ["CVAT's mask", { 'all.xml': cvat('<mask label="ship" left="20" top="10" width="40" height="20" rle="1"/>') }],
  ["CVAT's mask in COCO", { 'all.json': coco([{ iscrowd: 1, segmentation: { counts: [1] }, attributes: {} }]) }],
  [
    'LabelMe, with a keypoint',
    { 'a.json': labelMe(RECTANGLE, { shape_type: 'point', points: [[1, 1]], group_id: 0 }) },
  ],
  ['NaN where it does no harm', { 'all.json': coco([{ area: 'X', note: 'a "NaN"' }]).replace('"X"', 'NaN') }],
  ['scores that are all 1', { 'all.json': coco([{ score: 1 }]) }],
  ['a blank line among the classes', { 'a.txt': YOLO.replace('0', '2'), 'classes.txt': 'tug\r\n\r\nship\r\nx' }],
  ['keypoints', { 'a.txt': `${YOLO} 0.9 0.9 0.1 0.1`, 'data.yaml': 'kpt_shape: [2, 2]' }],
  ['keypoints with no data.yaml', { 'a.txt': `${YOLO} 0.9 0.9 2 0 0 0` }],
  ['UTF-8 that claims to be UTF-16', { 'a.xml': `<?xml version="1.0" encoding="utf-16"?>${VOC}` }],
  ['a table', { 'b.csv': 'Ships\n\nfilename;class;xmin;ymin;xmax;ymax\n;;;;;\n"a.png";ship;20,0;10;60;30\n' }],
  [
    'paperwork',
    { 'a.xml': VOC, 'README.roboflow.txt': '2 images', LICENSE: 'x', 'a.md': '#', 'obj.data': 'classes=1' },
  ],
])('%s', async (_, files) => {
  expect(await planWith(files)).toEqual({ items: [{ path: 'a.png', objects: [SHIP] }], rejected: [] });
});

test.each([
  ['GB2312', [0xbb, 0xf5, 0xb4, 0xac], '货船'],
  ['Shift_JIS', [0x91, 0x44], '船'],
  ['ISO-8859-1', [0xe9], 'é'],
])('XML is read in the encoding that it declares: %s', async (encoding, bytes, label) => {
  const text = `<?xml version='1.0' encoding='${encoding}'?>${voc(bndbox(...BOX), String.fromCharCode(...bytes))}`;
  expect((await planWith({ 'a.xml': Buffer.from(text, 'latin1') })).items[0].objects).toEqual([{ label, box: BOX }]);
});

test.each([
  ['all.json', coco([{}, { bbox: ['X', 1, 2, 3] }]).replace('"X"', 'NaN'), 'annotation 2: a value of bbox is missing'],
  ['a.json', labelMe(RECTANGLE, { shape_type: 'line', points: [] }), 'shape 2: a line shape encloses nothing'],
  ['a.txt', `${YOLO}\n${YOLO} 31`, 'line 2: the score is 31'],
  ['b.csv', 'path,label,x0,y0,x1,y1\na.png,ship,20,10,60,30\na.png,ship,"1,020",1,2,3', 'line 3: x0 is 1,020'],
  ['b.csv', 'path;label;x0;y0;x1;y1\na.png;ship;20,000;10,0;60;30\na.png;ship;1.020;1;2;3', 'line 3: x0 is 1.020'],
])('a bad object costs only itself: %s', async (path, text, reason) => {
  expect(await planWith({ [path]: text })).toEqual({
    items: [{ path: 'a.png', objects: [SHIP] }],
    rejected: [{ path, reason: expect.stringContaining(reason) }],
  });
});

describe('an 87 × 25 ship keeps its corners', () => {
  // About (100, 50), with a cosine of 0.8 and a sine of 0.6.
  const corners = [72.7, 13.9, 142.3, 66.1, 127.3, 86.1, 57.7, 33.9];
  const points = [0, 2, 4, 6].map((at) => corners.slice(at, at + 2));
  const [angleRad, level] = [Math.atan2(3, 4), [56.5, 37.5, 143.5, 62.5]];
  const rotation = (angleRad * 180) / Math.PI;
  const upright = [57.7, 13.9, 84.6, 72.2];
  test.each([
    ['a.txt', `${corners.join(' ')} ship 0`],
    ['a.txt', `0 ${corners.map((value, index) => value / (index % 2 ? 100 : 200)).join(' ')}`],
    ['a.json', labelMe({ shape_type: 'rotation', points })],
    ['a.json', labelMe({ shape_type: 'polygon', points: [points[0], [100, 45], ...points.slice(1)] })],
    ['b.json', coco([{ bbox: upright, segmentation: [[...corners, 70, 30]] }])],
    ['b.json', coco([{ bbox: [56.5, 37.5, 87, 25], attributes: { rotation } }])],
    ['b.xml', cvat(`<box label="ship" xtl="56.5" ytl="37.5" xbr="143.5" ybr="62.5" rotation="${rotation}"/>`)],
    ['b.xml', cvat(`<polygon label="ship" points="${points.join(';')}"/>`)],
    ['a.xml', voc(`<robndbox><cx>100</cx><cy>50</cy><w>87</w><h>25</h><angle>${angleRad}</angle></robndbox>`)],
    [
      'a.xml',
      voc(
        `${bndbox(...level)}<attributes><attribute><name>rotation</name><value>${rotation}</value></attribute></attributes>`,
      ),
    ],
  ])('%s, %#', async (path, text) => {
    const [object] = (await planWith({ [path]: text })).items[0].objects;
    expect(object.box).toEqual([57.7, 13.9, 142.3, 86.1]);
    expect(object.corners.toSorted()).toEqual(points.toSorted());
  });
});

describe('roles', () => {
  const setAt = (folder, lists) => ({
    ...Object.fromEntries(['1', '2'].map((stem) => [`${folder}/JPEGImages/${stem}.png`, IMAGE])),
    ...Object.fromEntries(['1', '2'].map((stem) => [`${folder}/Annotations/${stem}.xml`, VOC])),
    ...Object.fromEntries(Object.entries(lists).map(([role, text]) => [`${folder}/ImageSets/Main/${role}.txt`, text])),
  });

  test('a list speaks for its own set alone, also where only the images are given', async () => {
    const root = treeOf({ ...setAt('A', { train: '1', test: '2' }), ...setAt('B', { test: '1' }), ...setAt('C', {}) });
    expect(Object.values(rolesIn(await planOf(root)))).toEqual(['train', 'test', 'test', ...Array(3)]);
    expect(Object.values(rolesIn(await planOf(root, ['A/JPEGImages'])))).toEqual(['train', 'test']);
  });

  test('listed paths tell images of one name apart, and give chips roles too', async () => {
    const root = treeOf({
      'T72/1.png': IMAGE,
      'BMP2/1.png': IMAGE,
      'train.txt': 'C:\\x\\T72\\1.png 0',
      'test.txt': 'BMP2/1.png',
    });
    expect(rolesIn(await planOf(root))).toEqual({ 'BMP2/1.png': 'test', 'T72/1.png': 'train' });
  });

  test.each([
    ['train: one.txt\nval: [two.txt]', ['set']],
    ['train: one.txt\nval: [two.txt]', ['set/data.yaml']],
    ['path: /gone/set\ntrain: ../images/x\nval: images/y', ['set']],
  ])('data.yaml is followed: %j, given %s', async (splits, given) => {
    const root = treeOf({
      ...{ 'set/images/x/a.png': IMAGE, 'set/images/y/a.png': IMAGE },
      ...{ 'set/labels/x/a.txt': YOLO, 'set/labels/y/a.txt': YOLO },
      ...(splits.includes('.txt') && { 'set/one.txt': './images/x/a.png', 'set/two.txt': './images/y/a.png' }),
      'set/data.yaml': `${splits}\nnames: [ship]`,
    });
    expect(await planOf(root, given)).toEqual({
      items: [
        { path: 'set/images/x/a.png', role: 'train', objects: [SHIP] },
        { path: 'set/images/y/a.png', role: 'test', objects: [SHIP] },
      ],
      rejected: [],
    });
  });

  test('a data.yaml may lie apart from its set, and name one folder twice', async () => {
    const yaml = 'path: ../set\ntrain: images\nval: images\nnames: [ship]';
    const root = treeOf({ 'set/images/a.png': IMAGE, 'set/labels/a.txt': YOLO, 'cfg/x.yaml': yaml });
    expect((await planOf(root, ['cfg/x.yaml'])).items).toEqual([{ path: 'set/images/a.png', objects: [SHIP] }]);
  });

  test.each([
    { 'annotations/instances_Train.json': coco([{}]), 'annotations/instances_my_job.json': coco([]) },
    {
      'annotations.xml': cvat('<box label="ship" xtl="20" ytl="10" xbr="60" ybr="30"/>', 'name="a.png" subset="Train"'),
    },
  ])("CVAT's subsets keep their own images, %#", async (documents) => {
    const root = treeOf({
      'images/Train/a.png': IMAGE,
      'images/my_job/a.png': IMAGE,
      'images/Test/.keep': '',
      ...documents,
    });
    for (const given of ['.', 'images']) {
      const { items, rejected } = await planOf(root, [given]);
      expect([items.filter(({ objects }) => objects?.length), rejected]).toEqual([
        [{ path: 'images/Train/a.png', role: 'train', objects: [SHIP] }],
        [],
      ]);
    }
  });
});

describe('chip or scene', () => {
  test.each(['', '2S1 at 17 degrees', '17.1 45.3', 'Taken: 1 2 3 4 5'])(
    'a note %j leaves a chip a chip',
    async (text) => {
      const plan = await planOf(treeOf({ 'T72/a.png': IMAGE, 'T72/a.txt': text }));
      expect(plan).toEqual({ items: [{ path: 'T72/a.png', label: 'T72' }], rejected: [] });
    },
  );

  test.each([{ 'T72/a.xml': voc(bndbox(0, 0, 200, 100)) }, { 'T72/all.xml': cvat('<tag label="ship"/>') }])(
    'an image that is labelled as a whole is a chip, %#',
    async (files) => {
      expect((await planOf(treeOf({ 'T72/a.png': IMAGE, ...files }))).items).toMatchObject([{ label: 'ship' }]);
    },
  );

  test('in an annotated set an empty file says that its scene is empty, and a fault that it may not be', async () => {
    const root = treeOf({ 'a.png': IMAGE, 'a.txt': '', 'b.png': IMAGE, 'b.txt': `${YOLO}\n0 9 9 9 9` });
    expect((await planImport([root])).items).toMatchObject([{ objects: [], isComplete: true }, { isComplete: false }]);
  });

  test.each([
    ['port/a.txt', 'ship 0 0 0 20 10 60 30 0 0 0 0 0 0 0'],
    ['port/a.txt', '(20,10),(60,30),1'],
    ['port/a.json', '{"objects": [{"classTitle": "ship"}]}'],
    ['port/a.xml', '<HRSC_Image><HRSC_Objects></HRSC_Objects></HRSC_Image>'],
    ['port/via.json', '{"1": {"filename": "a.png", "regions": []}}'],
    ['port/all.txt', 'a.png 20,10,60,30,0'],
    ['port/all.json', coco([{}]).slice(0, -9)],
  ])('a scene whose annotations are not understood is no chip of its folder: %s, %#', async (path, text) => {
    const { items, rejected } = await planOf(treeOf({ 'port/a.png': IMAGE, [path]: text }));
    expect([items, rejected.map(({ path }) => path)]).toEqual([[{ path: 'port/a.png', objects: [] }], [path]]);
  });

  test('masks and their images are no classes', async () => {
    expect(await planOf(treeOf({ 'images/a.png': IMAGE, 'masks/a.png': IMAGE }))).toMatchObject({
      items: [{ path: 'images/a.png', objects: [] }],
      rejected: [{ path: 'masks' }],
    });
  });
});

describe('detections are never labels', () => {
  const result = { image_id: 1, category_id: 7, bbox: [20, 10, 40, 20], score: 0.31 };
  const row = { path: '/gone/a.png', x0: 20, y0: 10, x1: 60, y1: 30, score: 0.31, label: 'ship' };
  const FOUND = { path: 'a.png', objects: [], detections: [{ ...SHIP, score: 0.31 }] };

  test.each([
    { 'a.txt': `${YOLO} 0.31` },
    { 'runs/labels/a.txt': `${YOLO} 0.31` },
    { 'a.txt': `${YOLO} 0.5 0.5 0.9 0.31`, 'data.yaml': 'kpt_shape: [1, 3]' },
    { 'a.txt': '20 10 60 10 60 30 20 30 ship 0.31' },
    { 'a.xml': voc(`<score>0.31</score>${bndbox(...BOX)}`) },
    { 'a.json': labelMe({ ...RECTANGLE, score: 0.31 }) },
    { 'b.json': coco([{ score: 0.31 }]) },
    { 'results.json': JSON.stringify([result]), 'val.json': coco([]) },
    { 'b.csv': `${Object.keys(row)},decision\n${Object.values(row)},open\na.png,1,1,9,9,1,tug,dismissed` },
    { 'b.geojson': JSON.stringify({ type: 'FeatureCollection', features: [{ properties: row }] }) },
  ])('%j', async (files) => {
    const { items, rejected } = await planWith(files);
    expect([items.map((item) => ({ ...item, role: undefined })), rejected]).toEqual([[FOUND], []]);
  });

  test('results with no COCO file go by the names of the images, also of those in the project', async () => {
    const root = treeOf({ 'scenes/0001.png': IMAGE, 'runs/p.json': JSON.stringify([result]) });
    const scene = join(root, 'scenes/0001.png');
    expect((await planImport([join(root, 'runs/p.json')], undefined, [scene])).items).toEqual([
      { path: scene, objects: [], isComplete: false, detections: [{ label: '7', box: BOX, score: 0.31 }] },
    ]);
  });

  test('results that fit two COCO files wait to be told which', async () => {
    const files = { 'b.png': IMAGE, 'p.json': JSON.stringify([result]), 'one.json': coco([]) };
    const both = { ...files, 'two.json': coco([], [{ id: 1, file_name: 'b.png' }]) };
    expect((await planWith(both, ['p.json'])).rejected[0].reason).toMatch(/one.json or .*two.json/);
    expect((await planWith(both, ['p.json', 'one.json'])).items).toEqual([FOUND]);
  });

  test('a detection of a labelled object is left out, and an image with none is not known to be empty', async () => {
    const root = treeOf({
      ...{ 'a.png': IMAGE, 'a.xml': VOC, 'a.txt': `${YOLO} 0.9\n0 0.7 0.7 0.2 0.2 0.4`, 'b.png': IMAGE, 'b.txt': '' },
    });
    expect((await planImport([root])).items).toMatchObject([
      { objects: [SHIP], detections: [{ score: 0.4 }], isComplete: true },
      { objects: [], isComplete: false },
    ]);
  });
});

test('a file that is cut or garbled anywhere gives sound boxes or a fault, and never a crash', async () => {
  const samples = [
    ['b.xml', cvat('<polygon label="ship" points="20,10;60,20;30,30"/>')],
    ['a.json', labelMe(RECTANGLE)],
    ['b.json', JSON.stringify([{ image_id: 'a', category_id: 7, bbox: [20, 10, 40, 20], score: 0.3 }])],
    ['b.csv', 'path,label,x0,y0,x1,y1,corners\n"a.png",ship,20,10,60,30,20 20 40 10 60 20 40 30'],
  ];
  const edit = fc.tuple(fc.nat(110), fc.nat(4), fc.constantFrom('', '"', ',', '-', 'NaN', '1e999', '\n', '<', '[]'));
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...samples), edit, async ([path, text], [at, length, put]) => {
      const { items, rejected } = await planWith({ [path]: text.slice(0, at) + put + text.slice(at + length) });
      for (const { reason } of rejected) expect(reason).not.toMatch(/Cannot read|undefined|is not a function/);
      for (const { box, corners = [] } of items.flatMap(({ objects = [], detections = [] }) => [
        ...objects,
        ...detections,
      ]))
        expect([box[2] > box[0] && box[3] > box[1], corners.flat().every(Number.isFinite)]).toEqual([true, true]);
    }),
    { numRuns: 200 },
  );
});
