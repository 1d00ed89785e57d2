import { expect, test } from './fixtures.ts';
import { button, decide, statusBar } from './screen.ts';

test('a newcomer follows the guide from the Start screen through the whole loop', async ({ page, openApp }) => {
  await openApp();
  const guide = page.getByRole('region', { name: 'Guide' });
  const step = guide.locator('[aria-current=step]');

  await button(page, 'Try the demo').click();
  await expect(statusBar(page)).toContainText(/Simulated.*Live model v1.*4 classes/);
  await expect(step).toContainText('Detect');

  await button(page, 'Detect…').click();
  await button(page, 'Detect').click();
  await expect(guide).toContainText(/calls 3\d targets unknown/);
  await button(page, 'List the unknowns').click();
  await expect(page.getByRole('status', { name: 'Listed' })).toHaveText(/3\d targets/);

  await test.step('the layer shows the centres of the targets in view, and opens the selected one', async () => {
    await page.keyboard.press('s');
    await expect(page.getByText('Zoom in to 100% to see scattering centres')).toBeVisible();
    await page.keyboard.press('j');
    await expect(page.getByText(/^\s*\d+ scattering centres in \d+ box(es)?\s/)).toBeVisible();
    await page.keyboard.press('o');
    await expect(page.getByRole('table', { name: 'Scattering centres' }).getByRole('row').nth(10)).toBeVisible();
    await page.keyboard.press('Escape');
  });

  await page.getByRole('combobox', { name: 'All listed' }).selectOption({ index: 2 });
  await page.getByRole('combobox', { name: 'Class name' }).fill('Watchman');
  await page.keyboard.press('Enter');
  await expect(step).toContainText('Train');

  await test.step('a step that is undone is no longer ticked off', async () => {
    await page.keyboard.press('ControlOrMeta+z');
    await expect(step).toContainText('Label');
    await page.keyboard.press('ControlOrMeta+Shift+z');
  });

  await button(page, 'Go to Update').click();
  await button(page, 'Train').click();
  await expect(step).toContainText('Approve');
  await decide(page, 'Approve', 'The new type is recognised');
  await expect(guide).toContainText('That is the whole loop');
  await expect(statusBar(page)).toContainText(/Live model v2.*5 classes/);

  await button(page, 'Hide the guide').click();
  await expect(guide).toBeHidden();
  await button(page, 'Simulated').click();
  await expect(guide).toBeVisible();
});
