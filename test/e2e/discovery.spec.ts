import { basename, dirname, join } from 'node:path';
import { cliJson } from '../support/cli.ts';
import { hasData } from '../support/data.ts';
import { majorityOf } from '../support/discovery.ts';
import { expectAccessible } from './accessible.ts';
import { expect, test } from './fixtures.ts';
import { button, statusBar, tiles } from './screen.ts';
import { VEHICLES, writeVehicle } from './vehicles.ts';

const [TRAIN, UNLABELLED] = hasData ? [100, 140] : [25, 25];
const data = hasData ? 'MSTAR' : 'generated';
const LARGE = { width: 2560, height: 1440 };

const vehicleOf = ({ source }) => basename(dirname(source));

test(`from seven classes to an approved eighth by discovery and keys alone, on ${data} chips`, async ({
  page,
  scratch,
  openApp,
}) => {
  const project = join(scratch, 'seven.trihedral');
  VEHICLES.forEach((name, vehicle) => {
    if (vehicle < 7) writeVehicle(join(scratch, 'known', name), vehicle, 'train', TRAIN);
    writeVehicle(join(scratch, 'found', name), vehicle, 'test', UNLABELLED);
  });
  await cliJson('import', join(scratch, 'known'), '--project', project);
  await cliJson('update', '--approve', '--project', project);
  await cliJson('import', join(scratch, 'found'), '--unlabelled', '--project', project);

  await test.step('the three strangers come out as pure groups', async () => {
    const groups = (await cliJson('discover', '--project', project)).filter(({ kind }) => kind === 'new');
    for (const stranger of VEHICLES.slice(7)) {
      const own = groups.filter(({ chips }) => majorityOf(chips.map(vehicleOf))[0] === stranger);
      const vehicles = own.flatMap(({ chips }) => chips.map(vehicleOf));
      expect(majorityOf(vehicles)[1], stranger).toBeGreaterThanOrEqual(0.9 * Math.max(vehicles.length, UNLABELLED));
    }
  });

  await page.addInitScript(() => {
    const note = ({ key = 'click' }) => key === 'Alt' || key === 'Shift' || performance.mark('input');
    for (const type of ['keydown', 'pointerdown']) addEventListener(type, note as never, { capture: true });
  });
  await openApp(project);
  const { keyboard } = page;
  const groups = page.getByRole('list', { name: 'Groups' }).getByRole('listitem');

  await expect(button(page, /^Discover/)).toBeVisible();
  await expectAccessible(page, 'Start');
  await keyboard.press('Alt+3');
  await expect(tiles(page).first()).toBeVisible();
  await keyboard.press('d');
  await expect(groups.first()).toContainText('Possible new class');
  await expectAccessible(page, 'Discover');
  await keyboard.press('l');
  await keyboard.type('X/8');
  await keyboard.press('Enter');
  await expect(button(page, /^X\/8 new \d+$/)).toBeVisible();

  await keyboard.press('Alt+4');
  await expect(button(page, 'Train')).toBeEnabled();
  await keyboard.press('t');
  await expect(page.getByRole('heading', { name: 'Candidate v2' })).toBeVisible();
  const usual = page.viewportSize()!;
  await page.setViewportSize(LARGE);
  await expectAccessible(page, 'Update, large');
  await page.setViewportSize(usual);
  await keyboard.press('a');
  await keyboard.type('ok');
  await keyboard.press('Enter');
  await expect(statusBar(page)).toContainText(/Live model v2.*8 classes/);
  expect(await page.evaluate(() => performance.getEntriesByName('input').length)).toBeLessThanOrEqual(15);

  const named = (await cliJson('labels', '--project', project)).filter(({ label }) => label === 'X/8');
  const [vehicle, count] = majorityOf(named.map(vehicleOf));
  expect(VEHICLES.slice(7)).toContain(vehicle);
  expect(count).toBeGreaterThanOrEqual(Math.max(0.9 * named.length, UNLABELLED / 3));

  await keyboard.press('Alt+5');
  await expect(page.getByRole('region', { name: 'Version 2' })).toBeVisible();
  await expectAccessible(page, 'Models');
});
