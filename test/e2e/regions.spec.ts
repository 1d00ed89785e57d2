import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Project } from '../../src-main/store/project.ts';
import { speckledScene } from '../detection/scenes.ts';
import { capellaTags } from '../imagery/products/vendors.ts';
import { tiffOf } from '../support/tiff-writer.ts';
import { cliJson } from '../support/cli.ts';
import { expectAccessible } from './accessible.ts';
import { expect, test } from './fixtures.ts';
import { addScene, button, listed, picture, press, search, typePath } from './screen.ts';

const [WIDTH, HEIGHT] = [600, 400];

test('oriented boxes and areas are drawn, edited and undone', async ({ page, scratch, openApp }) => {
  const [project, scene] = [join(scratch, 'harbour.trihedral'), join(scratch, 'harbour.tif')];
  const grid = { width: WIDTH, height: HEIGHT };
  const { values } = speckledScene(WIDTH, HEIGHT, [
    [60, 300, 90, 320],
    [460, 300, 490, 320],
  ]);
  const tags = capellaTags({ ...grid, spacingM: 0.5, bearingDeg: 90, incidenceDeg: 40 });
  writeFileSync(scene, tiffOf({ ...grid, channels: [new Uint16Array(values)], tile: [256, 256], tags }));
  new Project(project, { create: true })[Symbol.dispose]();
  await openApp(project);
  await addScene(page, scene);

  await press(page, 'z');
  await expect(button(page, '100%')).toBeVisible();
  const view = (await picture(page).boundingBox())!;
  const at = ([x, y]: number[]) =>
    [view.x + (view.width - WIDTH) / 2 + x, view.y + (view.height - HEIGHT) / 2 + y] as const;
  const click = (point: number[]) => page.mouse.click(...at(point));
  async function drag(from: number[], to: number[]) {
    await page.mouse.move(...at(from));
    await page.mouse.down();
    await page.mouse.move(...at(to), { steps: 3 });
    await page.mouse.up();
  }
  const caption = page.locator('.overlays text', { hasText: '×' });
  const saved = (...fields) => {
    using open = new Project(project, { readOnly: true });
    return open.targets.read(open.search.ids({}), fields);
  };
  async function expectBox(lengthM: number, widthM: number, headingDeg: number) {
    const extent = { lengthM: expect.closeTo(lengthM, 0), widthM: expect.closeTo(widthM, 0), headingDeg };
    await expect.poll(() => saved('extent')).toMatchObject([{ extent }]);
    await expect(caption).toContainText(`m · ${headingDeg}° from north`);
    await expect(page.getByRole('img', { name: 'The chip' })).toBeVisible();
  }

  await test.step('a box is drawn along a slant, resized along its own axes, turned and moved', async () => {
    await press(page, 'w');
    await drag([270, 160], [330, 80]);
    await click([308, 126]);
    await expectBox(50, 10, 37);
    await expect(listed(page)).toHaveText('1 of 1 target');
    await press(page, 'v');
    await drag([330, 80], [342, 64]);
    await expectBox(60, 10, 37);
    await drag([354, 48], [400, 112]);
    await expectBox(60, 10, 90);
    await press(page, 'Control+z');
    await expectBox(60, 10, 37);
    await drag([306, 112], [316, 142]);
    await expect.poll(() => saved('corners')[0].corners[0].map(Math.round)).toEqual([272, 184]);
  });

  await test.step('the keys do the same, as one step', async () => {
    await page.keyboard.down('Alt');
    await press(page, 'Shift+Period', 'Comma', 'Shift+ArrowRight', 'Shift+ArrowDown', 'Shift+ArrowDown');
    await page.keyboard.up('Alt');
    await expectBox(61, 12, 51);
    await press(page, 'Control+z');
    await expectBox(60, 10, 37);
  });

  await test.step('it is picked by its outline, and not by the upright box about that', async () => {
    await press(page, 'Escape');
    await click([280, 95]);
    await expect(page.getByRole('img', { name: 'The chip' })).toBeVisible();
    await expect(caption).toBeHidden();
    await press(page, 'Escape');
    await click([316, 142]);
    await expect(caption).toBeVisible();
  });

  const searched = page.getByRole('status', { name: 'Searched' });
  await test.step('an area that is left out is not searched', async () => {
    await press(page, 'p');
    for (const corner of [
      [0, 0],
      [300, 400],
      [250, 250],
    ])
      await click(corner);
    await press(page, 'Backspace');
    await click([0, 400]);
    await press(page, 'Enter');
    await expect(searched).toHaveText('75% of this scene is to be searched.');
    await expectAccessible(page);
    await search(page);
    await expect(listed(page)).toContainText('2 targets');
  });

  await test.step('areas are imported, removed and undone, and the scene is marked as reviewed', async () => {
    const { lon, lat } = (await cliJson('targets', '-p', project)).find(({ box }) => box[0] > 400);
    const east = [
      [lon, lat - 1],
      [lon + 1, lat - 1],
      [lon + 1, lat + 1],
      [lon, lat + 1],
    ].map((corner) => corner.join());
    const ring = `<LinearRing><coordinates>${east.join(' ')}</coordinates></LinearRing>`;
    const kml = join(scratch, 'east.kml');
    writeFileSync(
      kml,
      `<kml><Placemark><Polygon><outerBoundaryIs>${ring}</outerBoundaryIs></Polygon></Placemark></kml>`,
    );
    await button(page, 'Areas').click();
    await page.getByRole('region', { name: 'Search only in' }).getByRole('button', { name: 'Import…' }).click();
    await typePath(page, kml);
    await expect(searched).toHaveText(/^2[01]% /);
    await button(page, 'Remove area 2').click();
    await expect(searched).toHaveText(/^75% /);
    await press(page, 'Control+z');
    await expect(searched).toHaveText(/^2[01]% /);
    await press(page, 'Shift+R');
    await expect(page.getByRole('region', { name: 'Fully reviewed' })).toContainText('Whole scene');
  });
});
