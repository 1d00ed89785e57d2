// The Chips workspace with many chips, in a real browser: from a key or click to the page showing its result.
import { median, quantile } from 'd3-array';
import { chromium, type Page } from 'playwright';
import { findBrowser } from '../../build/setup/browser.js';
import { startServer } from '../support/cli.ts';
import { generatedChips } from '../support/generated-chips.ts';
import { addChips, newProject } from '../support/projects.ts';
import type { Benchmark } from './benchmark.ts';

const [CLASSES, CHIPS_PER_CLASS] = [10, 5000];

/** A tile in the last row of a 1920 x 1080 window. */
const LAST_IN_VIEW = 88;

function largeProject() {
  using project = newProject();
  for (let target = 0; target < CLASSES; target++) {
    addChips(project, `Target ${target}`, generatedChips(target, CHIPS_PER_CLASS));
  }
  return project.path;
}

/** Milliseconds from the input that `act` makes to the first frame in which a tile at `place` reads `text`. */
async function answerMs(page: Page, act: () => Promise<void>, place: number, text: string) {
  await page.evaluate(() => {
    for (const type of ['keydown', 'click']) addEventListener(type, () => performance.mark('input'), { once: true });
  });
  const shown = page.waitForFunction(
    ({ place, text }) =>
      document.querySelector(`[aria-posinset="${place}"]:has(img)`)?.textContent.includes(text) &&
      performance.now() - performance.getEntriesByName('input').at(-1)!.startTime,
    { place, text },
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
  const server = await startServer(['--project', largeProject()]);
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

    await page.keyboard.press('Home');
    const [labelling, filtering] = [[], []] as number[][];
    for (let target = 1; target < 8; target++) {
      labelling.push(await answerMs(page, () => page.keyboard.press(`${target + 1}`), target, `Target ${target}`));
    }
    for (let target = 1; target < 8; target++) {
      const filter = page.getByRole('button', { name: new RegExp(`^Target ${target}`) });
      filtering.push(await answerMs(page, () => filter.click(), LAST_IN_VIEW, `Target ${target}`));
    }
    report({ name: 'Labelling a chip, until it shows', value: median(labelling)!, unit: 'ms', goal: 'under 100' });
    report({
      name: 'Filtering by class, until the window is full',
      value: median(filtering)!,
      unit: 'ms',
      goal: 'under 100',
    });
  } finally {
    await server.stop();
  }
};

export default benchmark;
