import { renameSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright/test';
import { mosaicOf, writeSpeckledScene } from '../detection/scenes.ts';
import { cliJson } from '../support/cli.ts';
import { generatedChips } from '../support/generated-chips.ts';
import { writeChips, writePng } from '../support/image-writers.ts';
import { expectAccessible } from './accessible.ts';
import { expect, test } from './fixtures.ts';
import { addScene, button, labelAs, listed, picture, press, search, typePath, visit } from './screen.ts';

const selected = (page: Page) => page.getByRole('region', { name: 'Selected target' });
const readout = (page: Page) => page.getByRole('group', { name: 'Under the cursor' });

/** The grey that is drawn in the middle of the view. */
const greyInMiddle = (page: Page) =>
  picture(page)
    .locator('canvas')
    .evaluate(
      (canvas: HTMLCanvasElement) =>
        canvas.getContext('2d')!.getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data[0],
    );

test('detections are named, and worked through by keys alone', async ({ page, scratch, openApp }) => {
  const project = join(scratch, 'keys.trihedral');
  for (const [target, name] of ['Anvil', 'Barge'].entries()) {
    writeChips(join(scratch, 'train', name), generatedChips(target, 20, { side: 128 }));
  }
  await cliJson('import', join(scratch, 'train'), '--project', project);
  await cliJson('update', '--project', project, '--approve');
  const chips = [0, 2, 0].flatMap((target, seed) =>
    generatedChips(target, 3, { seed: seed + 2, side: 128 }).map((chip) => ({ chip })),
  );
  writePng(join(scratch, 'mosaic.png'), mosaicOf(chips, 128));
  await openApp(project);
  await addScene(page, join(scratch, 'mosaic.png'));

  await search(page);
  await expect(page.getByRole('option', { name: /predicted|unknown/ })).toHaveCount(9);

  await test.step('a list keeps its arrows until Escape', async () => {
    await page.getByRole('combobox', { name: 'Order' }).focus();
    await press(page, 'ArrowDown', 'ArrowDown', 'ArrowUp');
    await expect(page.getByRole('combobox', { name: 'Order' })).toHaveValue('surest');
    await press(page, 'Escape');
  });

  await press(page, 'j');
  await expect(selected(page)).toContainText(/No label\s*Model\s*(Anvil|Barge)/);
  await press(page, 'a', 'x');
  await expect(listed(page)).toHaveText('2 of 8 targets');
  await labelAs(page, 'Crane');
  await expect(page.getByRole('option', { name: /labelled|accepted/ })).toHaveCount(2);
  await press(page, 'ControlOrMeta+z');
  await expect(page.getByRole('option', { name: /labelled|accepted/ })).toHaveCount(1);

  await button(page, 'All listed').press('Enter');
  await expect(page.getByRole('menuitem', { name: /^Accept the predictions/ })).toBeFocused();
  await expectAccessible(page, 'targets');
  await press(page, 'ArrowDown', 'ArrowDown', 'Enter');
  await expect(listed(page)).toHaveText(/1 target$/);
  expect(await cliJson('labels', '--project', project)).toHaveLength(41);
});

test('a scene is read, measured and boxed, and is followed on disk', async ({ page, scratch, openApp }) => {
  const [project, path] = ['view.trihedral', 'scene.tif'].map((name) => join(scratch, name));
  const values = writeSpeckledScene(path, 2200, 2000, [[1080, 990, 1120, 1010]]);
  await cliJson('import', path, '--project', project);
  await openApp(project);
  await visit(page, 'Scenes');
  await expect(picture(page).locator('canvas')).toBeVisible();
  await press(page, 'z');
  await expect(page.getByRole('group', { name: 'Zoom' })).toContainText('100%');
  await expect(page.getByRole('img', { name: 'Overview map' })).toBeVisible();

  await test.step('the crosshair reads a value, and measures in the plane that is stated', async () => {
    await press(page, 'Shift+ArrowUp', 'Shift+ArrowUp', 'Shift+ArrowUp');
    await expect(readout(page)).toContainText(new RegExp(`Pixel 1100, 970\\s*Value ${values[970 * 2200 + 1100]}\\s`));
    await press(page, 'r', 'c', ...Array(6).fill('Shift+ArrowDown'), 'c');
    const distance = page.getByRole('status', { name: 'Distance' });
    await expect(distance).toHaveText('60.0 px (spacing unknown)');
    await button(page, 'Display and geometry').click();
    await page.getByLabel('Spacing (m)').fill('0.5');
    await page.getByLabel('Depression (°)').fill('60');
    await press(page, 'Enter', 'Escape');
    await expect(distance).toHaveText('30 m slant (assumed) · 60 m on flat ground · 60.0 px');
    await page.getByLabel('Image plane').selectOption('ground');
    await expect(distance).toHaveText('30 m ground · 60.0 px');
    await expect(page.getByRole('img', { name: 'Scale: 50 m ground' })).toBeVisible();
    await expectAccessible(page, 'display and geometry');
  });

  await test.step('a remap and the histogram change the picture', async () => {
    await expect.poll(() => greyInMiddle(page)).toBeGreaterThan(0);
    const before = await greyInMiddle(page);
    await page.getByLabel('Remap').selectOption('darker');
    await expect.poll(() => greyInMiddle(page)).toBeLessThan(before);
    await page.getByLabel('White point (dB)').press('Home');
    await page.getByLabel('Black point (dB)').press('Home');
    await page.getByLabel('White point (dB)').press('Home');
    await expect.poll(() => greyInMiddle(page)).toBe(255);
    await press(page, 'Escape');
  });

  const boxes = async () => (await cliJson('labels', '--project', project)).map(({ box }) => box);

  await test.step('a box is drawn, moved and resized by keys, and then by the pointer', async () => {
    await press(page, 'b', 'c', ...Array(4).fill('Shift+ArrowLeft'), ...Array(4).fill('Shift+ArrowUp'), 'c', 'v');
    await expect(selected(page)).toContainText('20.0 × 20.0 m');
    await labelAs(page, 'Ship');
    await press(page, 'Alt+ArrowRight', 'Alt+Shift+ArrowDown');
    await expect.poll(boxes).toEqual([[1062, 990, 1102, 1032]]);

    const { x, y, width, height } = (await picture(page).boundingBox())!;
    await page.mouse.move(x + width / 2 + 20, y + height / 2 + 20);
    await page.mouse.down();
    await page.mouse.move(x + width / 2 + 50, y + height / 2 + 10, { steps: 3 });
    await page.mouse.up();
    await expect.poll(boxes).toEqual([[1092, 980, 1132, 1022]]);
  });

  await test.step('a click cuts a chip without saving it, and H hides the overlays', async () => {
    await picture(page).click({ position: { x: 100, y: 100 } });
    await expect(selected(page)).toContainText('32.0 × 32.0 m');
    await expect(selected(page).getByRole('img', { name: 'The chip' })).toBeVisible();
    await expect(listed(page)).toHaveText('1 target');
    await page.keyboard.down('h');
    await expect(page.getByRole('img', { name: /^Scale/ })).toBeHidden();
    await page.keyboard.up('h');
    await expect(page.getByRole('img', { name: /^Scale/ })).toBeVisible();
  });

  await test.step('a file that has moved is relinked, and one that has changed is not shown', async () => {
    const moved = join(scratch, 'moved.tif');
    renameSync(path, moved);
    await press(page, 'Shift+ArrowLeft');
    await button(page, 'Find the file…').click();
    await typePath(page, moved);
    await expect(listed(page)).toHaveText('1 target');
    await expect(page.getByRole('alert')).toBeHidden();

    writeSpeckledScene(moved, 300, 300, []);
    await press(page, 'Shift+ArrowLeft');
    await expect(page.getByText('This scene has changed on disk')).toBeVisible();
    await expect(picture(page)).toBeHidden();
  });
});

test('keys and drags act on the target that was seen, and on no other', async ({ page, scratch, openApp }) => {
  const [project, path] = ['fast.trihedral', 'scene.tif'].map((name) => join(scratch, name));
  writeSpeckledScene(
    path,
    600,
    600,
    [0, 1, 2].map((row) => [280, 100 + 150 * row, 320, 120 + 150 * row]),
  );
  await cliJson('import', path, '--project', project);
  await openApp(project);
  await visit(page, 'Scenes');
  await expect(picture(page).locator('canvas')).toBeVisible();
  await search(page);
  await expect(listed(page)).toHaveText('3 targets');
  await page.getByRole('combobox', { name: 'Order' }).selectOption('place');
  await press(page, 'Escape', 'j');
  await labelAs(page, 'Ship');
  // To the nearest ten pixels, since the detector's boxes take in a little speckle.
  const labels = async () =>
    (await cliJson('labels', '--project', project)).map(({ label, box }) => [
      label,
      ...box.map((edge) => 10 * Math.round(edge / 10)),
    ]);

  await test.step('too many X at the end of the list dismiss nothing more', async () => {
    await press(page, 'x', 'x', 'x', 'x', 'x');
    await expect(listed(page)).toHaveText('1 target');
    expect(await labels()).toEqual([['Ship', 280, 100, 320, 120]]);
  });

  await test.step('a key right after undo acts on the target that comes back, and redo keeps the place', async () => {
    await press(page, 'ControlOrMeta+z', 'ControlOrMeta+z', 'ControlOrMeta+Shift+z', '1');
    await expect.poll(labels).toEqual([
      ['Ship', 280, 100, 320, 120],
      ['Ship', 280, 400, 320, 420],
    ]);
  });

  await test.step('a new box stays listed under a filter, and keeps its size at the edge', async () => {
    await press(page, 'f', 'z');
    await button(page, 'Confirmed').click();
    const { x, y, width, height } = (await picture(page).boundingBox())!;
    const drag = async (from: number[], to: number[]) => {
      await page.mouse.move(x + width / 2 + from[0], y + height / 2 + from[1]);
      await page.mouse.down();
      await page.mouse.move(x + width / 2 + to[0], y + height / 2 + to[1], { steps: 3 });
      await page.mouse.up();
    };
    await press(page, 'b');
    await drag([-250, -30], [-190, 30]);
    await expect(listed(page)).toHaveText('2 of 3 targets');
    await press(page, 'v');
    await drag([-220, 0], [-295, 0]);
    await page.getByRole('button', { name: 'All listed' }).click();
    await expect(page.getByRole('menuitem', { name: /^Label all, replacing/ })).toBeEnabled();
    await page.getByRole('menuitem', { name: /^Label as/ }).click();
    await page.getByRole('combobox', { name: 'Class name' }).fill('Buoy');
    await press(page, 'Enter');
    await expect.poll(labels).toMatchObject([
      ['Ship', 280, 100, 320, 120],
      ['Ship', 280, 400, 320, 420],
      ['Buoy', 0, 270, 60, 330],
    ]);
  });

  await test.step('a reload keeps the selection', async () => {
    await page.reload();
    await expect(selected(page)).toContainText('Buoy');
  });
});
