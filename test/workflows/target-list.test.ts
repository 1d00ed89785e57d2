import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Transformer } from '@napi-rs/image';
import { mean, range } from 'd3-array';
import { afterAll, describe, expect, test } from 'vitest';
import { Engines } from '../../src-main/jobs/engines.ts';
import { UNWATCHED } from '../../src-main/jobs/job.ts';
import { addScenes } from '../../src-main/workflows/imports/import.ts';
import { takeStep } from '../../src-main/workflows/labels/steps.ts';
import { searchScene } from '../../src-main/workflows/scenes/detections.ts';
import { changeTargets, drawTarget, moveTarget } from '../../src-main/workflows/scenes/targets.ts';
import { layoutsOf } from '../../src-main/workflows/target-list/briefing/layout.ts';
import { exportTargets } from '../../src-main/workflows/target-list/export.ts';
import { listTargets } from '../../src-main/workflows/target-list/list.ts';
import { COLOURS } from '../../src-main/workflows/target-list/report.ts';
import { boxAround, cornersOf } from '../../src-preload/shared/oriented-box.ts';
import { suggestionsAmong } from '../../src-preload/shared/suggestions.ts';
import { sizeOf } from '../../src-preload/shared/target-list.ts';
import { DetectionSettings, type Box } from '../../src-preload/shared/terms.ts';
import { mosaicOf, overlap, writeSpeckledScene } from '../detection/scenes.ts';
import { cliJson, runCli } from '../support/cli.ts';
import { scratchFolder } from '../support/data.ts';
import * as exported from '../support/exports.ts';
import { generatedChips } from '../support/generated-chips.ts';
import { writePng } from '../support/image-writers.ts';
import { addChips, newProject, updateAndApprove } from '../support/projects.ts';

const { HOSTILE_CLASS, HOSTILE_NOTE, readBriefing, readCsv, readGeoJson, readKmz } = exported;
const engines = new Engines(1);
afterAll(() => engines[Symbol.asyncDispose]());
const { workers } = engines;

const BOXES: Box[] = [
  [100, 60, 130, 80],
  [300, 140, 320, 180],
  [60, 220, 100, 240],
  [320, 300, 332, 312],
];
const [RESIZED, DRAWN]: Box[] = [
  [96, 50, 140, 84],
  [190, 194, 210, 206],
];

async function withScene(
  write = (path) => writeFileSync(path, exported.locatedSpeckle(400, 400, BOXES)),
  name = 'depot.tif',
) {
  const [project, folder] = [newProject(), scratchFolder()];
  const path = join(folder, name);
  write(path);
  const sceneIds = (await addScenes(workers, project, { paths: [path] }, UNWATCHED)).ids;
  return {
    ...{ project, folder, path, sceneIds },
    search: (settings = {}) => searchScene(engines, project, sceneIds[0], DetectionSettings.parse(settings), UNWATCHED),
    change: (ids, command) => changeTargets(engines, project, ids, command, UNWATCHED),
    rows: async () =>
      (await listTargets(engines, project, { sceneIds }, UNWATCHED)).scenes[0].targets.map(({ row }) => row),
    async save(extension, request = {}, job = UNWATCHED) {
      const out = join(folder, `targets.${extension}`);
      await exportTargets(engines, project, { sceneIds, path: out, analyst: 'A <i>nalyst', ...request }, job);
      return out;
    },
    [Symbol.dispose]: () => project[Symbol.dispose](),
  };
}

/** Four detections, of which one is resized and one dismissed, a drawn box, and a second search that misses the last. */
async function worked() {
  const scene = await withScene();
  await scene.search();
  const [resized, dismissed, untouched, missed] = (await scene.rows())
    .sort((a, b) => a.box[1] - b.box[1])
    .map(({ id }) => id);
  await scene.change([resized], { kind: 'label', name: HOSTILE_CLASS });
  await moveTarget(workers, scene.project, resized, { box: RESIZED });
  await scene.change([dismissed], { kind: 'mark', decision: 'not-target' });
  await scene.change([missed], { kind: 'note', text: HOSTILE_NOTE });
  const [drawn] = (await drawTarget(engines, scene.project, { sceneId: scene.sceneIds[0], box: DRAWN })).ids;
  await scene.search({ minSizePx: 24 });
  return Object.assign(scene, { ids: { resized, untouched, missed, drawn } });
}

const boxOf = ({ x0, y0, x1, y1 }) => [x0, y0, x1, y1].map(Number);

function hasBrightMiddle(jpeg: Uint8Array) {
  const picture = new Transformer(jpeg);
  const [{ width }, pixels] = [picture.metadataSync(), picture.rawPixelsSync()];
  const greyAt = (x, y) => mean(range(36), (i) => pixels[3 * ((y + Math.floor(i / 6)) * width + x + (i % 6))])!;
  return greyAt((width >> 1) - 3, (width >> 1) - 3) > 1.7 * greyAt(0, 0);
}

describe('exports', () => {
  test('each is the list, after a resize, a drawn box, a dismissal and a second search', async () => {
    using scene = await worked();
    const rows = await cliJson('targets', '-p', scene.project.path);
    const byId = (id) => rows.find((row) => row.id === id);
    const { resized, untouched, missed, drawn } = scene.ids;
    expect(rows.map(({ id }) => id).sort()).toEqual(Object.values(scene.ids).sort());
    expect(byId(resized)).toMatchObject({
      box: RESIZED,
      class: HOSTILE_CLASS,
      decision: 'labelled',
      status: 'confirmed',
    });
    expect(byId(untouched)).toMatchObject({ class: null, decision: 'open', status: null, origin: 'detected' });
    expect(byId(missed).note).toBe(HOSTILE_NOTE);
    expect(byId(drawn)).toMatchObject({
      scene: scene.path,
      time: '2026-03-04T05:06:07.250Z',
      box: DRAWN,
      origin: 'drawn',
    });
    expect(byId(drawn)).toMatchObject({
      lengthM: 10,
      widthM: 6,
      lon: expect.closeTo(15, 6),
      lat: expect.closeTo(48, 6),
    });

    const [csv, geoJson, kmz] = [
      readCsv(await scene.save('csv')),
      readGeoJson(await scene.save('geojson')),
      readKmz(await scene.save('kmz')),
    ];
    const fields = ['id', 'scene', 'time', 'class', 'status', 'decision', 'origin', 'lon', 'lat', 'lengthM', 'note'];
    const texts = (row) => fields.map((field) => String(row[field] ?? ''));
    // A spreadsheet shows none of the apostrophe that keeps it from running a cell.
    const guarded = (row) => texts(row).map((text) => text.replace(/^[=@]/, "'$&"));
    expect(csv.map(texts)).toEqual(rows.map(guarded));
    for (const features of [geoJson, kmz]) expect(features.map(texts)).toEqual(rows.map(texts));
    for (const records of [csv, geoJson, kmz]) {
      expect(records.map(boxOf)).toEqual(rows.map(({ box }) => box));
      expect(new Set(records.map(({ analyst }) => analyst))).toEqual(new Set(['A <i>nalyst']));
    }

    // The drawn box is 10 m by 6 m about the scene's middle. At 48°N a degree is 74,625 m east and 111,190 m north.
    const { ring } = geoJson.find(({ id }) => id === drawn);
    const metres = ring.map(([lon, lat]) => [Math.round((lon - 15) * 74_625), Math.round((lat - 48) * 111_190)]);
    expect(metres).toEqual([
      [-5, 3],
      [-5, -3],
      [5, -3],
      [5, 3],
      [-5, 3],
    ]);
    expect(kmz.map(({ ring }) => ring)).toEqual(geoJson.map(({ ring }) => ring));
    expect(kmz.map(({ pictures }) => pictures.length)).toEqual([1, 1, 1, 1]);
    const balloons = kmz.map(({ balloon }) => balloon).join();
    for (const text of [HOSTILE_CLASS, ...HOSTILE_NOTE.split('\n')]) expect(balloons).toContain(text);

    const { cards, tags, addresses, text } = readBriefing(
      await scene.save('html', { title: HOSTILE_CLASS, summary: HOSTILE_NOTE }),
    );
    expect(cards.map(({ id, heading, note, size }) => [id, heading, note, size])).toEqual(
      rows.map((row) => [
        row.id,
        row.class ?? 'No class',
        row.note,
        `${row.lengthM.toFixed(1)} × ${row.widthM.toFixed(1)} m, ${row.origin}`,
      ]),
    );
    expect(cards.map(({ outline }) => outline)).toEqual(
      rows.map(({ corners, box: [x0, y0, x1, y1] }) =>
        (corners?.flat() ?? [x0, y0, x1, y0, x1, y1, x0, y1]).map((value) => expect.closeTo(value, 0)),
      ),
    );
    for (const shown of [
      '4 targets',
      '1 confirmed',
      '2026-03-04 05:06 UTC',
      'A <i>nalyst',
      'North',
      'Range',
      ' m ground',
    ])
      expect(text).toContain(shown);
    expect(tags).not.toContain('script');
    expect(addresses.filter((address) => !/^(data:image\/jpeg;|#target-)/.test(address))).toEqual([]);
  });

  test('a picture has its own target in the middle', async () => {
    using scene = await worked();
    const middles = readKmz(await scene.save('kmz')).map(({ origin, pictures }) => [
      origin,
      hasBrightMiddle(pictures[0]),
    ]);
    // The drawn box is on bare ground.
    expect(middles).toEqual([...Array(3).fill(['detected', true]), ['drawn', false]]);
  });

  test.skipIf(spawnSync('ogrinfo', ['--version']).error)('GDAL reads the same targets from each', async () => {
    using scene = await worked();
    const rows = await scene.rows();
    for (const extension of ['csv', 'geojson', 'kmz']) {
      const options = extension === 'csv' ? ['-oo', 'X_POSSIBLE_NAMES=lon', '-oo', 'Y_POSSIBLE_NAMES=lat'] : [];
      const { stdout, stderr } = spawnSync('ogrinfo', ['-json', '-features', ...options, await scene.save(extension)], {
        encoding: 'utf8',
      });
      expect(stderr).toBe('');
      const { features } = JSON.parse(stdout).layers[0];
      const textOf = (value) => (value ?? '').replace(/^'/, '');
      expect(
        features.map(({ properties: found }) => [
          Number(found.targetId ?? found.id),
          textOf(found.class),
          textOf(found.note),
        ]),
      ).toEqual(rows.map((row) => [row.id, row.class ?? '', row.note ?? '']));
      for (const [index, { geometry }] of features.entries()) {
        const [lon, lat] = (geometry.geometries?.[0] ?? geometry).coordinates.flat(2);
        expect([lon, lat]).toEqual([expect.closeTo(rows[index].lon!, 3), expect.closeTo(rows[index].lat!, 3)]);
      }
    }
  });

  test('the CSV and the GeoJSON import into another project as detections', async () => {
    using scene = await worked();
    const rows = await scene.rows();
    for (const extension of ['csv', 'geojson']) {
      const other = join(scene.folder, `${extension}.trihedral`);
      const file = await scene.save(extension);
      await cliJson('import', scene.path, file, '-p', other);
      rmSync(file);
      const found = await cliJson('targets', '-p', other);
      expect(found.map(({ box, decision, proposedClass }) => [box, decision, proposedClass])).toEqual(
        rows.map((row) => [row.box, 'open', row.class]),
      );
    }
  });

  test('given ids keep their order, and the briefing says that they are not all', async () => {
    using scene = await worked();
    const ids = [scene.ids.drawn, scene.ids.resized];
    const { cards, text } = readBriefing(await scene.save('html', { ids, selection: 'those that are large' }));
    expect(cards.map(({ id }) => id)).toEqual(ids);
    expect(text).toContain('only those that are large');
    for (const extension of ['html', 'kmz', 'csv', 'geojson']) await scene.save(extension, { ids: [] });
    expect(readKmz(join(scene.folder, 'targets.kmz'))).toEqual([]);
  });

  test('a scene with no positions, or whose file has gone, still gives every target', async () => {
    using scene = await withScene((path) => void writeSpeckledScene(path, 400, 400, BOXES));
    await scene.search();
    await scene.change([1], { kind: 'note', text: 'bell\x07ringer' });
    expect(readGeoJson(await scene.save('geojson'))).toMatchObject(BOXES.map(() => ({ lon: null, ring: undefined })));
    expect(readKmz(await scene.save('kmz'))[0].note).toBe('bell ringer');

    rmSync(scene.path);
    const out = join(scene.folder, 'gone.html');
    const { status, stderr } = await runCli('export-targets', '-p', scene.project.path, '--out', out);
    expect([status, stderr]).toEqual([1, expect.stringContaining(`${scene.path}: is no longer there`)]);
    expect(readBriefing(out).cards).toHaveLength(BOXES.length);
  });

  test('a wrong name, a file that exists and a cancel write nothing', async () => {
    using scene = await worked();
    await expect(scene.save('pdf')).rejects.toThrow('.csv, .geojson, .kmz or .html');
    writeFileSync(join(scene.folder, 'targets.csv'), 'mine');
    await expect(scene.save('csv', { overwrite: false })).rejects.toThrow('exists');
    expect(readFileSync(join(scene.folder, 'targets.csv'), 'utf8')).toBe('mine');
    const controller = new AbortController();
    const job = { signal: controller.signal, report: (stage) => stage === 'Picturing scenes' && controller.abort() };
    await expect(scene.save('html', {}, job)).rejects.toThrow(/abort/i);
    expect(existsSync(join(scene.folder, 'targets.html'))).toBe(false);
  });

  test('classes have the colours of the screen', () => {
    const tokens = readFileSync(join(import.meta.dirname, '../../src-renderer/styles/tokens.css'), 'utf8');
    expect(Object.values(COLOURS)).toEqual([...tokens.matchAll(/--class-\d: .*(#\w+)\)/g)].map((match) => match[1]));
  });
});

test("a site's briefing has its counts and changes, each pictured on the same ground", async () => {
  const [folder, stayed] = [
    scratchFolder(),
    range(6).map((i): Box => [40 + 55 * i, 40 + ((i * i * 37) % 90), 64 + 55 * i, 56 + ((i * i * 37) % 90)]),
  ];
  const project = join(folder, 'site.trihedral');
  // The later pass says that everything is 9 m east and 4 m south of where it is.
  const later = [...stayed, [300, 300, 324, 316]].map((box) => box.map((edge, i) => edge + (i % 2 ? 8 : 18)));
  for (const [day, boxes] of [[...stayed, [100, 250, 124, 266], [200, 330, 224, 346]], later].entries()) {
    const path = join(folder, `${day}.tif`);
    writeFileSync(path, exported.locatedSpeckle(400, 400, boxes, day + 1));
  }
  await cliJson('import', join(folder, '0.tif'), join(folder, '1.tif'), '--site', HOSTILE_CLASS, '-p', project);
  await cliJson('detect', '--save', '--site', HOSTILE_CLASS, '-p', project);
  await cliJson('relabel', '--scene', join(folder, '0.tif'), '--as', 'Tank', '-p', project);
  const out = join(folder, 'site.html');
  const briefing = async (...filters) => {
    await cliJson('export-targets', '--site', HOSTILE_CLASS, ...filters, '--out', out, '--overwrite', '-p', project);
    return readBriefing(out);
  };

  const { text, cards, changes, tables } = await briefing('--latest');
  expect(cards).toHaveLength(7);
  for (const shown of [HOSTILE_CLASS, 'Changes since 2026-03-01 05:06 UTC', '1 arrived, 2 departed, 6 stayed'])
    expect(text).toContain(shown);
  expect(changes.map(({ text, pictures }) => [text, ...pictures.map(hasBrightMiddle)])).toEqual([
    ['Noclassarrived', false, true],
    ...Array(2).fill(['Tankdeparted', true, false]),
  ]);
  expect(tables[1].slice(1)).toEqual([
    ['Tank', '8', '–'],
    ['No class', '–', '7'],
    ['All', '8', '7'],
  ]);
  expect(await briefing('--confirmed')).toMatchObject({ cards: { length: 8 }, changes: [] });
  expect(await cliJson('targets', '--since', '2026-03-02', '-p', project)).toMatchObject(
    cards.map(({ id }) => ({ id, site: HOSTILE_CLASS })),
  );
});

test('no label hides a target, and a crowd gets a close-up in which each has its own', () => {
  const boxes = [
    ...range(60).map((i): Box => [
      5000 + 60 * (i % 10),
      900 + 60 * Math.floor(i / 10),
      5030 + 60 * (i % 10),
      916 + 60 * Math.floor(i / 10),
    ]),
    [100, 9000, 130, 9020] as Box,
  ];
  const marks = boxes.map((box, id) => ({
    id,
    label: `${id}`,
    outline: cornersOf(box),
    colour: '',
    isConfirmed: false,
  }));
  const layouts = layoutsOf({ width: 10_000, height: 10_000 }, marks, []);
  expect(layouts.map(({ marks }) => marks.length)).toEqual([61, 60]);
  expect(layouts[1].marks.filter(({ labelBox }) => !labelBox)).toEqual([]);
  for (const { marks } of layouts) {
    const overlaps = marks.flatMap(({ labelBox }) =>
      labelBox ? marks.map(({ outline }) => overlap(labelBox, boxAround(outline))) : [],
    );
    expect(Math.max(...overlaps)).toBe(0);
  }
});

test('confirming teaches nothing, and sending to training does', async () => {
  const chips = generatedChips(0, 4, { seed: 2, side: 128 }).map((chip) => ({ chip }));
  using scene = await withScene((path) => writePng(path, mosaicOf(chips, 128)), 'mosaic.png');
  const { project } = scene;
  await scene.search();
  for (const [target, name] of ['Anvil', 'Barge'].entries())
    addChips(project, name, generatedChips(target, 32, { side: 128 }), 'train');
  await updateAndApprove(engines.compute, project);
  const taught = () => project.classes.inUse().map(({ train, test }) => train + test);

  // The model came after the search, so the list has it name them first.
  const rows = await scene.rows();
  expect(rows).toMatchObject(
    chips.map(() => ({ class: 'Anvil', status: 'predicted', modelVersion: 1, decidedBy: null })),
  );
  const [first, second] = rows.map(({ id }) => id);
  expect(await cliJson('relabel', '--id', `${first}`, '--teach', '-p', project.path)).toMatchObject([{ changed: 1 }]);
  expect(taught()).toEqual([33, 32]);
  expect(await cliJson('relabel', '--scene', scene.path, '--accept', '-p', project.path)).toMatchObject([
    { changed: 3 },
  ]);
  expect(await scene.rows()).toMatchObject(chips.map(() => ({ status: 'confirmed', decision: 'accepted' })));
  expect(taught()).toEqual([33, 32]);
  expect((await scene.change([first, second], { kind: 'teach' })).text).toBe('Sent 1 target to training.');
  expect(taught()).toEqual([34, 32]);
  range(3).forEach(() => takeStep(project, 'undo'));
  expect([taught(), await scene.rows()]).toEqual([[32, 32], rows]);
});

test('a note is one step of undo, and an empty one takes it off', async () => {
  using scene = await withScene();
  await scene.search();
  const note = async () => (await scene.rows())[0].note;
  await cliJson('relabel', '--id', '1', '--note', ' Under a net ', '-p', scene.project.path);
  expect((await scene.change([1], { kind: 'note', text: '' })).text).toBe('Removed the note on 1 target.');
  expect(await note()).toBeNull();
  takeStep(scene.project, 'undo');
  expect(await note()).toBe('Under a net');
});

test('suggestions go round the classes, from the least taught, and leave out what is sure, taught or set aside', () => {
  const target = (id, classId, known, more = {}) => ({
    id,
    decision: 'open',
    teaches: false,
    prediction: { classId, known },
    ...more,
  });
  const targets = [
    ...[
      target(1, 7, 0.4),
      target(2, 7, 0.1),
      target(3, 7, 0.9),
      target(4, 7, 0.05, { decision: 'labelled', how: 'accepted', classId: 7 }),
    ],
    ...[target(5, 8, 0.5), target(6, 8, 0.3), target(7, null, -0.9), target(8, null, -0.1)],
    ...[
      target(9, 8, 0, { teaches: true }),
      target(10, 8, 0, { decision: 'not-target' }),
      target(11, 8, 0, { prediction: null }),
    ],
  ];
  expect(suggestionsAmong(targets as never, (id) => (id === 7 ? 200 : 10)).map(({ id }) => id)).toEqual([
    8, 6, 4, 7, 2,
  ]);
});

test('a size is on the ground, whichever way the box is turned', () => {
  const slant = { spacingM: { x: 0.5, y: 0.5 }, depressionDeg: 60, rangeDirection: 'up' } as const;
  const upright = { box: [0, 0, 10, 8] as Box, corners: null, extent: null };
  expect(sizeOf(upright, slant)).toEqual({ length: expect.closeTo(8), width: 5, unit: 'm' });
  expect(
    sizeOf(
      {
        ...upright,
        corners: [
          [3, 0],
          [11, 6],
          [8, 10],
          [0, 4],
        ],
      },
      {},
    ),
  ).toEqual({ length: 10, width: 5, unit: 'px' });
});
