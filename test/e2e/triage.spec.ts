import { join } from 'node:path';
import { cliJson } from '../support/cli.ts';
import { expectAccessible } from './accessible.ts';
import { expect, test } from './fixtures.ts';
import { button, tiles } from './screen.ts';
import { writeGenerated } from './vehicles.ts';

test('the queue, a conflict, similar chips and a merge', async ({ page, scratch, openApp }) => {
  const project = join(scratch, 'queue.trihedral');
  const importing = (folder: string, ...more: string[]) =>
    cliJson('import', join(scratch, folder), '--project', project, ...more);
  for (const [target, name] of ['Anvil', 'Barge'].entries()) writeGenerated(join(scratch, 'known', name), target, 20);
  await importing('known');
  await cliJson('update', '--approve', '--project', project);
  writeGenerated(join(scratch, 'test', 'familiar'), 0, 4, 2);
  writeGenerated(join(scratch, 'test', 'stranger'), 2, 8);
  await importing('test', '--unlabelled');
  writeGenerated(join(scratch, 'again'), 0, 1);
  await importing('again', '--label', 'Barge');

  const { keyboard } = page;
  const large = page.getByRole('region', { name: 'One by one' }).getByRole('heading');
  const inspector = page.getByRole('region', { name: 'Inspector' });
  const bar = page.getByRole('group', { name: 'Selection' });
  async function openQueue() {
    await openApp(project);
    await expect(button(page, /^Discover/)).toBeVisible();
    await keyboard.press('Alt+3');
    await expect(button(page, /^Unknown [1-9]/)).toBeVisible();
    await keyboard.press('q');
    await expect(large).toHaveText('Unknown');
  }

  await test.step('unknown chips come first, and each key deals with one', async () => {
    await openQueue();
    await expect(inspector).toContainText('stranger');
    await expectAccessible(page, 'Triage');
    for (const key of 'uxx') await keyboard.press(key);
    await expect(button(page, 'Not a target 2')).toBeVisible();
    await expect(bar).toContainText('1 of 10');
  });

  await test.step('undo outlives a restart, and leads back to its chip', async () => {
    await openQueue();
    await keyboard.press('End');
    await expect(large).toHaveText('Anvil?');
    await keyboard.press('ControlOrMeta+z');
    await expect(bar).toContainText('1 of 11');
    await expect(button(page, 'Not a target 1')).toBeVisible();
    await expect(button(page, 'Unsure 1')).toBeVisible();
  });

  await test.step('a class that is found among test chips is pointed out', async () => {
    await keyboard.press('d');
    await page.getByRole('list', { name: 'Groups' }).getByRole('button', { name: 'Name…' }).first().click();
    await keyboard.type('qux 12');
    await keyboard.press('Enter');
    await button(page, 'Train on most of them').click();
    await expect(page.getByTitle('6 train, 0 test')).toBeVisible();
    await expect(page.getByRole('heading', { name: 'More Anvil' })).toBeVisible();
  });

  await test.step('a conflict shows both labels, and is settled', async () => {
    await button(page, 'Conflicting 1').click();
    await expect(inspector).toContainText('The same pixels came as Barge');
    await tiles(page).click();
    await page.setViewportSize({ width: 2560, height: 1440 });
    await expectAccessible(page, 'The grid, large');
    await keyboard.press('f');
    await expect(page.getByRole('heading', { name: 'Similar to 1 chip' })).toBeVisible();
    await expect(tiles(page).nth(23)).toContainText('Anvil');
    await button(page, 'Keep').click();
    await expect(button(page, /^Conflicting/)).toBeHidden();
  });

  await test.step('renaming and merging are one step of undo', async () => {
    await button(page, 'Edit Barge').press('Enter');
    await keyboard.type('A320/321');
    await page.getByRole('combobox', { name: 'State' }).selectOption({ label: 'Merged into Anvil' });
    await expectAccessible(page, 'Editing a class');
    await button(page, 'Save').press('Enter');
    await expect(button(page, 'Anvil provisional 40')).toBeVisible();
    await expect(button(page, 'A320/321 merged 0')).toBeVisible();
    await keyboard.press('ControlOrMeta+z');
    await expect(button(page, 'Barge provisional 20')).toBeVisible();
  });
});
