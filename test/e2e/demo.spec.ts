import { expectAccessible } from './accessible.ts';
import { expect, test } from './fixtures.ts';
import { button, decide, listed, search, statusBar, typePath } from './screen.ts';

test('a newcomer follows the guide from the Start screen until the new type is recognised', async ({
  page,
  scratch,
  openApp,
}) => {
  await openApp();
  const guide = page.getByRole('region', { name: 'Guide' });
  const step = guide.locator('[aria-current=step]');
  const press = (name: string) => button(page, name).press('Enter');
  const detect = async () => {
    await expect(button(page, 'Detect…')).toBeVisible();
    await search(page);
  };

  await press('Try the demo');
  await expect(statusBar(page)).toContainText(/Simulated.*Live model v1.*4 classes/);
  await expect(step).toContainText('Detect');

  await detect();
  await expect(guide).toContainText(/calls 3\d targets unknown/);
  await press('List the unknowns');
  await expect(listed(page)).toHaveText(/3\d targets/);

  await test.step('the layer shows the centres of the targets in view', async () => {
    await page.keyboard.press('s');
    await expect(page.getByText('Zoom in to see scattering centres')).toBeVisible();
    await page.getByRole('status').getByRole('button', { name: 'Zoom in' }).press('Enter');
    await expect(page.getByText(/^\s*\d\d+ scattering centres in \d+ box(es)?\s/)).toBeVisible();
    await expectAccessible(page, 'the guide and the layer');
    await page.keyboard.press('s');
  });

  await press('All listed');
  await page.getByRole('menuitem', { name: /^Label as…/ }).press('Enter');
  await page.getByRole('combobox', { name: 'Class name' }).fill('Sentry');
  await page.keyboard.press('Enter');
  await expect(step).toContainText('Train');

  await test.step('a step that is undone is no longer ticked off', async () => {
    await page.keyboard.press('ControlOrMeta+z');
    await expect(step).toContainText('Label');
    await page.keyboard.press('ControlOrMeta+Shift+z');
  });

  await press('Go to Update');
  await press('Train a candidate');
  await expect(step).toContainText('Review');
  await decide(page, 'Approve', 'No old class got worse');
  await expect(statusBar(page)).toContainText(/Live model v2.*5 classes/);

  await press('Open day 2');
  await detect();
  await expect(guide).toContainText(/The model finds [6-9] vehicles of the new type/);
  await page.keyboard.press('j');
  await page.keyboard.press('o');
  await expect(page.getByRole('table', { name: 'Scattering centres' }).getByRole('row').nth(3)).toBeVisible();
  await page.keyboard.press('Escape');

  await press('Go to Sites');
  await expect(page.getByRole('group', { name: 'Kind of change' })).toContainText(/8\s+arrived\s*41\s+departed/);
  await page.keyboard.press('j');
  await expect(guide).toContainText('That is the whole loop');
  await test.step('a change says whether its class is predicted, and A confirms it', async () => {
    const predicted = page.getByRole('option', { name: /predicted/ });
    const place = await predicted.first().getAttribute('id');
    await predicted.first().click();
    await page.keyboard.press('a');
    await expect(page.locator(`[id="${place}"]`)).not.toContainText('predicted');
  });

  await press('Hide the guide');
  await expect(guide).toBeHidden();
  await press('Simulated');
  await expect(guide).toBeVisible();

  await test.step('real chips are led to a project of their own', async () => {
    await page.keyboard.press('ControlOrMeta+i');
    await typePath(page, scratch);
    await expect(page.getByRole('dialog', { name: 'The demo is open' })).toBeVisible();
    await page.keyboard.press('Enter');
    await expect(page.getByRole('dialog', { name: 'Import' })).toBeVisible();
    await expect(statusBar(page)).not.toContainText('Simulated');
  });
});
