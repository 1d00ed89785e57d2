import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import type { Page } from 'playwright/test';
import { mosaicOf } from '../detection/scenes.ts';
import { cliJson } from '../support/cli.ts';
import {
  HOSTILE_CLASS,
  HOSTILE_NOTE,
  locatedScene,
  readBriefing,
  readCsv,
  readGeoJson,
  readKmz,
} from '../support/exports.ts';
import { generatedChips } from '../support/generated-chips.ts';
import { writeChips } from '../support/image-writers.ts';
import { expectAccessible } from './accessible.ts';
import { expect, test } from './fixtures.ts';
import { addScene, button, labelAs, listed, press, search, typePath } from './screen.ts';

const rows = (page: Page) => page.getByRole('listbox', { name: 'Targets' }).getByRole('option');

/** What an exported record should look like as a row. */
function rowOf({ id, class: name, status, decision, lengthM, widthM, origin, lat, lon, note }: Record<string, string>) {
  const [size, place] = [
    [lengthM, widthM].map((side) => Number(side).toFixed(1)),
    [lat, lon].map((deg) => Number(deg).toFixed(3)),
  ];
  return {
    id: Number(id),
    name: name || null,
    state: status === 'predicted' ? status : decision,
    size,
    origin,
    place,
    note: note || null,
  };
}

const shownRows = (page: Page) =>
  rows(page).evaluateAll((all) =>
    all.map((row) => {
      const text = (row as HTMLElement).innerText;
      const titleOf = (selector: string) => row.querySelector(selector)?.getAttribute('title') ?? null;
      return {
        id: Number(/#(\d+)/.exec(text)![1]),
        name: text.includes('possibly') ? null : titleOf('.class-name'),
        state: /predicted|accepted|labelled/.exec(text)?.[0] ?? 'open',
        size: /([\d.]+) × ([\d.]+) m/.exec(text)!.slice(1),
        origin: /detected|drawn/.exec(text)![0],
        place: /([\d.]+)°N ([\d.]+)°E/
          .exec(text)!
          .slice(1)
          .map((deg) => Number(deg).toFixed(3)),
        note: titleOf('.note'),
      };
    }),
  );

test('a scene is confirmed, taught from and handed on', async ({ page, scratch, openApp }) => {
  const [project, scene] = ['list.trihedral', 'depot.tif'].map((name) => join(scratch, name));
  for (const [target, name] of ['Anvil', 'Barge'].entries())
    writeChips(join(scratch, 'train', name), generatedChips(target, 32, { side: 128 }));
  await cliJson('import', join(scratch, 'train'), '--project', project);
  await cliJson('update', '--project', project, '--approve');
  const chips = generatedChips(0, 6, { seed: 2, side: 128 }).map((chip) => ({ chip }));
  writeFileSync(scene, locatedScene(mosaicOf(chips, 160)));
  await openApp(project);
  await addScene(page, scene);
  await search(page);
  await expect(rows(page).filter({ hasText: /predicted/ })).toHaveCount(6);
  await expect(rows(page).locator('img')).toHaveCount(6);
  const taught = () => rows(page).getByRole('img', { name: 'In the training or test set' });

  await test.step('one key sends the suggested targets to training', async () => {
    await press(page, 'i');
    await expect(listed(page)).toHaveText('3 targets');
    await press(page, 'j', 'Shift+J');
    await expect(page.getByRole('heading', { name: '2 targets chosen' })).toBeVisible();
    await expectAccessible(page, 'chosen targets');
    await press(page, 'Shift+T');
    await expect(taught()).toHaveCount(2);
    await press(page, 'ControlOrMeta+z', 'i', 'Escape');
    await expect(taught()).toHaveCount(0);
  });

  await test.step('accept, resize, label, note, dismiss, draw, and search again', async () => {
    await press(page, 'j', 'a');
    await expect(rows(page).first()).toContainText('accepted');
    await expect(taught()).toHaveCount(0);
    await press(page, 'Shift+N');
    await page.getByRole('textbox', { name: 'Note' }).fill(HOSTILE_NOTE);
    await press(page, 'Enter');
    await expect(rows(page).nth(1)).toContainText('@SUM');
    await labelAs(page, HOSTILE_CLASS);
    await press(page, 'x', 'Alt+Shift+ArrowRight', 'Escape', 'Escape');
    await press(
      page,
      'b',
      'Shift+ArrowDown',
      'c',
      ...Array(4).fill('Shift+ArrowLeft'),
      ...Array(4).fill('Shift+ArrowUp'),
      'c',
      'v',
    );
    await expect(rows(page).filter({ hasText: 'drawn' })).toHaveCount(1);
    await search(page);
    await expect(rows(page).filter({ hasText: /°N/ })).toHaveCount(6);
    await expect(rows(page).filter({ hasText: 'No class' })).toHaveCount(0);
  });

  const save = async (format: string, name: string) => {
    await press(page, 'e');
    await page.getByRole('radio', { name: new RegExp(`^${format}`) }).check();
    await button(page, 'Choose where…').click();
    await typePath(page, join(scratch, name));
    await expect(page.getByRole('dialog')).toHaveCount(0);
    return join(scratch, name);
  };

  await test.step('every export is the list on the screen', async () => {
    const unguarded = (record) => ({
      ...record,
      class: record.class.replace(/^'/, ''),
      note: record.note.replace(/^'/, ''),
    });
    const shown = readCsv(await save('CSV', 'a.csv'))
      .map(unguarded)
      .map(rowOf);
    await expect.poll(() => shownRows(page)).toEqual(shown);
    expect(readGeoJson(await save('GeoJSON', 'a.geojson')).map(rowOf)).toEqual(shown);
    expect(readKmz(await save('KMZ', 'a.kmz')).map(rowOf)).toEqual(shown);
    const { cards } = readBriefing(await save('Briefing', 'a.html'));
    expect(cards.map(({ id, size, note }) => [id, size, note])).toEqual(
      shown.map(({ id, size, origin, note }) => [id, `${size.join(' × ')} m, ${origin}`, note]),
    );
  });

  await test.step('so is that of a filtered list, which says so', async () => {
    await button(page, 'Confirmed').click();
    await expect(rows(page)).toHaveCount(2);
    const path = await save('Briefing', 'b.html');
    await page.goto(`data:text/html;base64,${readFileSync(path, 'base64')}`);
    await expect(page.getByRole('article')).toHaveCount(2);
    await expect(page.getByText('only those that are confirmed')).toBeVisible();
    await expect(page.getByRole('heading', { name: HOSTILE_CLASS })).toBeVisible();
    expect(
      await page
        .getByRole('img', { name: /^Target / })
        .first()
        .evaluate((image: HTMLImageElement) => image.naturalWidth),
    ).toBeGreaterThan(0);
    expect((await new AxeBuilder({ page }).setLegacyMode().analyze()).violations).toEqual([]);
  });
});
