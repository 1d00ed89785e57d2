import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { cliJson } from '../support/cli.ts';
import { writeDay } from '../support/depot.ts';
import { expectAccessible } from './accessible.ts';
import { expect, test } from './fixtures.ts';
import { button, visit } from './screen.ts';

test('overlapping scenes become a site, whose changes open before and after', async ({ page, scratch, openApp }) => {
  const [folder, project] = [join(scratch, 'passes'), join(scratch, 'p.trihedral')];
  mkdirSync(folder);
  const paths = [
    writeDay(folder, 2, [0, 1, 2, 5, 7]),
    writeDay(folder, 0, [0, 1, 2, 3, 4]),
    writeDay(folder, 1, [0, 1, 2, 3, 5, 7]),
  ];
  await cliJson('detect', paths[0], '--save', '-p', project);
  await cliJson('detect', ...paths.slice(1), '--save', '--resume', '-p', project);
  await openApp(project);

  await visit(page, 'Scenes');
  await expect(page.getByText('3 scenes show the same ground.')).toBeVisible();
  await button(page, 'Make a site…').click();
  await page.getByRole('combobox', { name: 'Site' }).fill('<b>Depot</b>');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { name: '<b>Depot</b>' })).toBeVisible();
  await expect(page.getByText('Until both passes have been searched')).toBeVisible();

  await button(page, 'Detect in 2 passes…').click();
  await button(page, 'Detect').click();
  const passes = page.getByRole('listbox', { name: 'Passes' }).getByRole('option');
  await expect(passes).toHaveText([/03-02.*5 targets/s, /03-03.*6 targets\s*\+2\s*−1/s, /03-04.*5 targets\s*−1/s]);

  const changes = page.getByRole('listbox', { name: 'Changes' }).getByRole('option');
  const scale = page.getByRole('img', { name: /^Scale/ }).last();
  await expect(changes).toHaveText([/departed/]);
  const fitted = await scale.textContent();
  await page.keyboard.press('j');
  await expect(scale).not.toHaveText(fitted!);
  await expectAccessible(page);

  /** The mean grey at the middle of a pane, where the selected change is. */
  const middleOf = (name: RegExp) =>
    page
      .getByRole('application', { name })
      .locator('canvas')
      .evaluate((canvas: HTMLCanvasElement) => {
        const { data } = canvas.getContext('2d')!.getImageData(canvas.width / 2 - 10, canvas.height / 2 - 10, 20, 20);
        return data.reduce((sum, value, i) => sum + (i % 4 ? 0 : value), 0) / 400;
      });
  await test.step('the vehicle is under the same spot in each pass that has it, whatever the grid', async () => {
    await expect.poll(() => middleOf(/^After: 2026-03-04/)).toBeGreaterThan(20);
    const empty = await middleOf(/^After: 2026-03-04/);
    await expect.poll(() => middleOf(/^Before: 2026-03-03/)).toBeGreaterThan(1.3 * empty);
    await page.keyboard.press('PageUp');
    await expect.poll(() => middleOf(/^Before: 2026-03-02/)).toBeGreaterThan(1.3 * empty);
    await page.keyboard.press('b');
    await expect(page.getByRole('application', { name: /^After/ })).toBeHidden();
    await page.keyboard.press('b');
    await expect(page.getByRole('application', { name: /^Before/ })).toBeHidden();
  });

  await test.step('what is dismissed once is dismissed in the next pass, until that is undone', async () => {
    await changes.filter({ hasText: 'arrived' }).first().click();
    await page.keyboard.press('x');
    await expect(passes).toHaveText([/5 targets/, /5 targets\s*\+1\s*−1/, /4 targets\s*−1/]);
    await page.keyboard.press('ControlOrMeta+z');
    await expect(passes.last()).toHaveText(/5 targets/);
  });

  await page.keyboard.press('c');
  await expect(page.getByRole('table', { name: 'Counts by class and date' }).getByRole('row').nth(2)).toHaveText(
    /2026-03-03 05:06\s*6\s*\+2\s*−1\s*6/,
  );
  await expectAccessible(page);
});
