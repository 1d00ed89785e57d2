import { join } from 'node:path';
import { Project } from '../../src-main/store/project.ts';
import { cliJson } from '../support/cli.ts';
import { expectAccessible } from './accessible.ts';
import { expect, test } from './fixtures.ts';
import { button } from './screen.ts';
import { writeGenerated } from './vehicles.ts';

/** Which chips a model offers is tested with the method. Here the last three are offered as Barge, the last most surely. */
function offerAsBarge(path: string) {
  using project = new Project(path);
  const predictions = project.search.ids({ view: 'unlabelled' }).map((chipId, index) => ({
    ...{ chipId, bestId: project.classes.find('Barge'), confidence: 0.4 },
    ...{ known: index / 10 - 1, possibly: index > 0 },
  }));
  project.transaction(() => project.predictions.save(project.versions.live().version, predictions));
}

test('"possibly" comes first, and both answers to it teach', async ({ page, scratch, openApp }) => {
  const project = join(scratch, 'small.trihedral');
  writeGenerated(join(scratch, 'known', 'Anvil'), 0, 40);
  writeGenerated(join(scratch, 'known', 'Barge'), 1, 3);
  writeGenerated(join(scratch, 'new'), 1, 4, 2);
  await cliJson('import', join(scratch, 'known'), '--role', 'train', '-p', project);
  const [{ provisional }] = await cliJson('update', '--approve', '-p', project);
  expect(provisional).toContain('Barge');
  await cliJson('import', join(scratch, 'new'), '--unlabelled', '-p', project);
  offerAsBarge(project);

  await openApp(project);
  await expect(button(page, /^Discover/)).toBeVisible();
  await page.keyboard.press('Alt+3');
  await expect(button(page, 'Possibly 3')).toBeVisible();
  await page.keyboard.press('q');
  await expect(page.getByRole('region', { name: 'One by one' }).getByRole('heading')).toHaveText('Possibly Barge');
  await expectAccessible(page, 'Possibly');

  await page.keyboard.press('y');
  await expect(button(page, 'Barge provisional 4')).toBeVisible();
  await button(page, 'Not Barge').click();
  await expect(button(page, 'Possibly 1')).toBeVisible();
  await page.keyboard.press('x');
  await expect(button(page, 'Not a target 1')).toBeVisible();

  await page.keyboard.press('Alt+4');
  await expect(page.getByText('and 1 chip that it is not')).toBeVisible();
  await expect(page.getByText('It learns what is not a target from 1 chip.')).toBeVisible();
});
