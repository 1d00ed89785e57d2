// The Chips workspace with many chips, in a real browser: from a key or click to the page showing its result.
import { median, quantile, range } from 'd3-array';
import { chromium, type Page } from 'playwright';
import { findBrowser } from '../../build/setup/browser.js';
import { Engines } from '../../src-main/jobs/engines.ts';
import { Classifier, liveModel } from '../../src-main/workflows/models/classifier.ts';
import { startServer } from '../support/cli.ts';
import { generatedChips } from '../support/generated-chips.ts';
import { addChips, newProject, updateAndApprove } from '../support/projects.ts';
import type { Benchmark } from './benchmark.ts';

const [CLASSES, LABELLED, CHIPS_PER_CLASS, ORIGINALS] = [10, 8, 5000, 50];

/** The pause between one answer and the next input, for a very quick analyst. */
const PACE_MS = 250;

/** A tile in the last row of a 1920 x 1080 window. */
const LAST_IN_VIEW = 88;

/** Eight labelled classes, two unlabelled ones, and the live model's answer for every chip. */
async function largeProject() {
  using project = newProject();
  await using engines = new Engines();
  for (let target = 0; target < LABELLED; target++) addChips(project, `Target ${target}`, generatedChips(target, 10));
  const version = await updateAndApprove(engines.compute, project);
  for (let target = 0; target < CLASSES; target++) {
    // Scoring is timed elsewhere. Copies that differ in a corner are quick to make, and share their answers.
    const originals = generatedChips(target, ORIGINALS, { seed: 2 });
    const verdicts = await new Classifier(engines.compute, liveModel(project)!).scores(originals);
    const copies = range(CHIPS_PER_CLASS - (target < LABELLED ? 10 : 0)).map((index) => {
      const copy = structuredClone(originals[index % ORIGINALS]);
      copy.values.set([index & 255, index >> 8]);
      return copy;
    });
    const ids = addChips(project, target < LABELLED ? `Target ${target}` : null, copies);
    const answers = ids.map((chipId, index) => {
      const { best, ...verdict } = verdicts[index % ORIGINALS];
      return { ...verdict, chipId, bestId: project.classes.find(`Target ${best}`)! };
    });
    project.transaction(() => project.predictions.save(version, answers));
  }
  return project.path;
}

const tileAt = (place: number) => `[aria-posinset="${place}"]:has(img)`;

/** Milliseconds from the input that `act` makes to the first frame in which `selector` finds something that reads `text`. */
async function answerMs(page: Page, act: () => Promise<void>, selector: string, text: string) {
  await page.waitForTimeout(PACE_MS);
  await page.evaluate(() => {
    for (const type of ['keydown', 'click']) addEventListener(type, () => performance.mark('input'), { once: true });
  });
  const shown = page.waitForFunction(
    ({ selector, text }) =>
      document.querySelector(selector)?.textContent.includes(text) &&
      performance.now() - performance.getEntriesByName('input').at(-1)!.startTime,
    { selector, text },
  );
  await act();
  return (await (await shown).jsonValue()) as number;
}

/** The time between frames while the grid scrolls by `pxPerFrame`. */
const frameMs = (page: Page, pxPerFrame: number) =>
  page.getByRole('listbox').evaluate(async (grid, step) => {
    const times = [];
    for (let frame = 0; frame <= 240; frame++) {
      times.push(await new Promise<number>(requestAnimationFrame));
      grid.scrollTop += step;
    }
    return times.slice(1).map((time, frame) => time - times[frame]);
  }, pxPerFrame);

const benchmark: Benchmark = async ({ report }) => {
  const server = await startServer(['--project', await largeProject()]);
  try {
    await using browser = await chromium.launch({ executablePath: findBrowser() });
    const page = await browser.newPage({ viewport: { width: 1920, height: 1080 } });
    await page.goto(server.url);
    await page.getByText('Starting the engine').waitFor({ state: 'hidden' });
    await page.getByRole('button', { name: '50,000 chips' }).click();
    await page.getByRole('listbox').getByRole('option').first().click();

    const frames = await frameMs(page, 40);
    report({ name: 'Scrolling 50,000 chips: median frame', value: median(frames)!, unit: 'ms', goal: '16.7' });
    report({ name: 'Scrolling 50,000 chips: 95th percentile', value: quantile(frames, 0.95)!, unit: 'ms' });

    async function time(name: string, once: (target: number) => Promise<number>) {
      const times = [];
      for (let target = 1; target < LABELLED; target++) times.push(await once(target));
      report({ name, value: median(times)!, unit: 'ms', goal: 'under 100' });
    }
    const press = (key: string) => () => page.keyboard.press(key);
    const filter = (target: number) => () =>
      page.getByRole('button', { name: new RegExp(`^Target ${target}`) }).click();

    await page.keyboard.press('Home');
    await time('Labelling a chip, until it shows', (target) =>
      answerMs(page, press(`${target + 1}`), tileAt(target), `Target ${target}`),
    );
    await time('Filtering by class, until the window is full', (target) =>
      answerMs(page, filter(target), tileAt(LAST_IN_VIEW), `Target ${target}`),
    );

    await page.keyboard.press('q');
    const queue = page.getByRole('region', { name: 'One by one' });
    await queue.getByRole('img', { name: /^Chip 1 / }).waitFor();
    const waiting = Number(/of (\d+)/.exec((await queue.getByRole('img').getAttribute('alt'))!)![1]);
    await time('Labelling in the queue, until the chip has left it', (target) =>
      answerMs(page, press('1'), `[aria-label="One by one"]:has(img[alt="Chip 1 of ${waiting - target}"])`, ''),
    );
  } finally {
    await server.stop();
  }
};

export default benchmark;
