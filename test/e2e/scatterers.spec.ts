import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { amplitudeOf } from '../../src-main/imagery/pixels.ts';
import { exactChip } from '../scattering/exact.ts';
import { writeComplex } from '../scattering/files.ts';
import { cliJson } from '../support/cli.ts';
import { writePng } from '../support/image-writers.ts';
import { expectAccessible } from './accessible.ts';
import { expect, test } from './fixtures.ts';
import { button, tiles, typePath, visit } from './screen.ts';

const CENTRES = [
  { x: 58, y: 60, amplitude: 40, phase: 1 },
  { x: 70.5, y: 55, amplitude: 25, phase: 2 },
  { x: 64, y: 72, amplitude: 70, phase: 3, lengthM: 2 },
];

test('the overlay shows, flips, counts, compares and exports', async ({ page, scratch, openApp }) => {
  const [folder, project] = [join(scratch, 'chips'), join(scratch, 'overlay.trihedral')];
  mkdirSync(folder);
  const chip = exactChip(CENTRES, { clutterPower: 1 });
  writeComplex(join(folder, 'a.npy'), chip);
  await writePng(join(folder, 'b.png'), { ...chip, values: Uint8Array.from(amplitudeOf(chip), (value) => 5 * value) });
  await cliJson('import', folder, '--project', project);
  await openApp(project);
  await visit(page, 'Chips');
  const inspector = page.getByRole('region', { name: 'Inspector' });
  const dialog = page.getByRole('dialog').first();
  const rows = dialog.locator('tbody tr');

  await test.step('a complex chip shows its centres unasked', async () => {
    await tiles(page).first().click();
    await expect(inspector).toContainText('3 scattering centres');
    await expect(inspector).toContainText('Assumed: 0.2 m pixels');
    await expect(inspector.getByRole('group', { name: 'Energy' })).toHaveText(/[\d.]+% explained\s+[\d.]+% clutter/);
    await expectAccessible(page, 'the inspector');
    await page.keyboard.press('o');
    await expect(rows).toHaveText([/58\.0\s*60\.0/, /70\.[456]\s*55\.0/, /64\.\d\s*72\.0.*(1\.9|2\.0)\d/]);
  });

  await test.step('table and marks light each other', async () => {
    await rows.nth(2).hover();
    await expect(dialog.locator('.mark.lit path')).not.toHaveCount(0);
    await dialog.locator('.mark').nth(1).hover();
    await expect(dialog.locator('tr.lit')).toContainText('55.0');
    await page.mouse.move(0, 0);
    await dialog.getByRole('group', { name: /^Table/ }).press('ArrowDown');
    await expect(dialog.locator('.mark').first()).toHaveClass(/lit/);
  });

  await test.step('keys flip the picture', async () => {
    const brightest = () =>
      dialog.locator('foreignObject img').evaluate(async (image: HTMLImageElement) => {
        await image.decode();
        const context = new OffscreenCanvas(128, 128).getContext('2d')!;
        context.drawImage(image, 0, 0);
        return context.getImageData(58, 60, 1, 1).data[0];
      });
    await page.keyboard.press('r');
    await expect(dialog.getByRole('img', { name: 'Reconstruction' })).toBeVisible();
    expect(await brightest()).toBe(255);
    await page.keyboard.press('e');
    await expect.poll(brightest).toBeLessThan(100);
    await page.keyboard.press('i');
  });

  await test.step('the count follows the slider and the keys', async () => {
    await dialog.getByRole('slider', { name: 'Count' }).fill('7');
    await expect(rows).toHaveCount(7);
    await expect(dialog).toContainText('7 scattering centres (4 at clutter level)');
    await page.keyboard.press('[');
    await expect(rows).toHaveCount(6);
    await dialog.getByRole('button', { name: 'Auto' }).click();
    await expect(rows).toHaveCount(3);
  });

  await test.step('export', async () => {
    await dialog.getByRole('button', { name: 'CSV' }).click();
    await expect(page.getByRole('textbox', { name: 'Path' })).toHaveValue(/a scattering centres\.csv$/);
    await typePath(page, join(scratch, 'out.csv'));
    await expect(page.getByText('Saved out.csv').last()).toBeVisible();
    expect(readFileSync(join(scratch, 'out.csv'), 'utf8').trim().split('\n')).toHaveLength(4);
  });

  await test.step('a magnitude chip has bright points, and stands beside the pinned chip', async () => {
    await button(page, 'Pin to compare').click();
    await tiles(page).nth(1).click();
    await button(page, 'Bright points').click();
    await expect(inspector).toContainText(/\d+ bright points/);
    await page.keyboard.press('o');
    await expect(dialog.getByRole('region', { name: 'Scattering centres of a.npy' })).toBeVisible();
    await expect(dialog.getByRole('region', { name: 'Bright points of b.png' })).toContainText('has no phase');
    await expectAccessible(page, 'two chips side by side');
  });
});
