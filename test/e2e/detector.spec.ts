import { join } from 'node:path';
import { cliJson } from '../support/cli.ts';
import { expectAccessible } from './accessible.ts';
import { expect, test } from './fixtures.ts';
import { button, decide, picture, search, visit } from './screen.ts';

test('the demo goes on to teach the detector, whose mistakes open in their scene', async ({
  page,
  scratch,
  openApp,
}) => {
  test.slow();
  const project = join(scratch, 'demo.trihedral');
  await cliJson('demo', '--project', project);
  await openApp(project);
  const step = page.getByRole('region', { name: 'Guide' }).locator('[aria-current=step]');

  await button(page, 'Go to Sites').click();
  await page
    .getByRole('option', { name: /arrived/ })
    .first()
    .click();
  await button(page, 'Next: teach the detector').click();
  await expect(step).toContainText('Detect in clutter');
  await expect(picture(page)).toBeVisible();
  await search(page);
  await expect(step).toContainText('Teach');

  await button(page, 'Go to Update').click();
  await page.getByRole('checkbox', { name: 'Teach the detector too' }).check();
  await expect(page.getByRole('complementary', { name: 'Training' })).toContainText(
    '84 targets in 4 scenes. 1 other scene is held out',
  );
  // One step on any machine, so that it makes the same mistakes everywhere.
  await page.getByRole('spinbutton', { name: 'Minutes' }).fill('0.00001');
  // The training's own page may come and go between two looks.
  const headings = await page.evaluateHandle(() => {
    const seen = new Set<string>();
    const note = () => document.querySelectorAll('h2').forEach(({ textContent }) => seen.add(textContent));
    new MutationObserver(note).observe(document, { subtree: true, childList: true, characterData: true });
    return seen;
  });
  await button(page, 'Train a candidate').click();

  const review = page.getByRole('region', { name: 'Detector' });
  await expect(review.getByRole('group', { name: 'Recall' })).toContainText(
    /of \d+ targets · [\d.]+–[\d.]+%\s*CFAR: \d/,
    {
      timeout: 180_000,
    },
  );
  expect(await headings.evaluate((seen) => [...seen])).toContainEqual(expect.stringMatching(/^Training the detector/));
  await expect(review.getByRole('img', { name: 'Precision against recall' })).toBeVisible();
  await expectAccessible(page, "the detector's review");
  await review.getByRole('listitem').getByRole('button').first().click();
  await expect(picture(page)).toBeVisible();
  await expect(page.getByRole('listbox', { name: 'Scenes' }).getByRole('option', { selected: true })).toContainText(
    'Surveyed farm 4',
  );

  await visit(page, 'Update');
  await decide(page, 'Approve', 'To try it');
  await expect(step).toContainText('Detect again');
  await button(page, 'Open day 3').click();
  await button(page, 'Detect…').click();
  await expect(page.getByRole('dialog')).toContainText('what the live detector has learned');
  await page.getByRole('checkbox', { name: /^Use the CFAR/ }).check();
  await expect(page.getByRole('dialog')).toContainText('what stands out from the clutter');
});
