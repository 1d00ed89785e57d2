// Makes the pictures in docs/pictures from the simulated demo: `node test/pictures.ts`, once the app has been built.
import { pngQuantize } from '@napi-rs/image';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright';
import { findBrowser } from '../build/setup/browser.js';
import { Engines } from '../src-main/jobs/engines.ts';
import { UNWATCHED } from '../src-main/jobs/job.ts';
import { simulateChips } from '../src-main/scattering/simulator/demo-data.ts';
import { NEW_TYPE } from '../src-main/scattering/simulator/demo-layout.ts';
import { VEHICLES } from '../src-main/scattering/simulator/vehicles.ts';
import { Project } from '../src-main/store/project.ts';
import { createDemo, DEMO_NAME } from '../src-main/workflows/demo/demo.ts';
import { decide, visit } from './e2e/screen.ts';
import { startServer } from './support/cli.ts';
import { scratchFolder } from './support/data.ts';
import { addChips } from './support/projects.ts';

const folder = join(import.meta.dirname, '..', 'docs', 'pictures');
const scratch = scratchFolder();
process.env.TRIHEDRAL_HOME = join(scratch, 'home');

/** The demo, with unlabelled chips of all its types. */
async function demoProject() {
  const path = join(scratch, `${DEMO_NAME}.trihedral`);
  await using engines = new Engines();
  await createDemo(engines, path, UNWATCHED);
  using project = new Project(path);
  const chips = VEHICLES.flatMap((vehicle, type) =>
    simulateChips({ type, count: vehicle === NEW_TYPE ? 90 : 30, seed: 100 + type }),
  );
  addChips(
    project,
    null,
    chips.map(({ chip }) => chip),
  );
  return path;
}

const server = await startServer(['--project', await demoProject()]);
try {
  await using browser = await chromium.launch({ executablePath: findBrowser() });
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  page.setDefaultTimeout(120_000);
  const press = (name: string | RegExp) => page.getByRole('button', { name }).first().click();
  async function save(name: string) {
    await page.mouse.move(30, 500);
    await page.waitForTimeout(2500);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `${name}.png`), await pngQuantize(await page.screenshot(), { minQuality: 0, speed: 1 }));
  }

  await page.goto(server.url);
  await press('Hide the guide');
  await press(/^Discover/);
  await page.getByRole('list', { name: 'Groups' }).waitFor();
  await save('workbench');

  await press(/^Triage/);
  await page
    .getByRole('img', { name: /^Residual/ })
    .first()
    .waitFor();
  await save('triage');

  await press('Discover');
  await press('Name…');
  await page.keyboard.type(NEW_TYPE.name);
  await page.keyboard.press('Enter');
  await press('Go to Update');
  await press('Train a candidate');
  await page.getByRole('heading', { name: 'Candidate v2' }).waitFor();
  await page.getByRole('button', { name: 'Dismiss' }).waitFor({ state: 'hidden' });
  await save('review');

  await decide(page, 'Approve', 'No old class got worse');
  await visit(page, 'Sites');
  await press('Detect in 2 passes…');
  await page.getByRole('button', { name: 'Detect', exact: true }).click();
  await page.getByRole('button', { name: 'Cancel: Detecting' }).waitFor();
  await page.getByRole('button', { name: 'Cancel: Detecting' }).waitFor({ state: 'hidden' });
  await page
    .getByRole('option', { name: /arrived/ })
    .nth(2)
    .click();
  await page.keyboard.press('-');
  await save('sites');
} finally {
  await server.stop();
  rmSync(scratch, { recursive: true });
}
