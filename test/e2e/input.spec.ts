// What a quick hand, a reload and a second window must not be able to do.
import { join } from 'node:path';
import type { Page } from 'playwright/test';
import { cliJson } from '../support/cli.ts';
import { expect, test } from './fixtures.ts';
import { button, labelsOf, press, statusBar, tiles, typePath, visit } from './screen.ts';
import { writeGenerated } from './vehicles.ts';

async function projectOf(scratch: string) {
  const project = join(scratch, 'first.trihedral');
  for (const [target, name] of ['Boeing737', 'Boeing787'].entries()) {
    writeGenerated(join(scratch, 'known', name), target, 2);
    writeGenerated(join(scratch, 'loose', name), target + 2, 10);
  }
  await cliJson('import', join(scratch, 'known'), '--project', project);
  await cliJson('import', join(scratch, 'loose'), '--unlabelled', '--project', project);
  return project;
}

/** Lets the messages to the page be held up. */
async function slowLink(page: Page) {
  let held: (() => void)[] | undefined;
  await page.routeWebSocket(/rpc/, (socket) => {
    socket
      .connectToServer()
      .onMessage((message) => (held ? held.push(() => socket.send(message)) : socket.send(message)));
  });
  return {
    hold: () => (held = []),
    heldCount: () => held!.length,
    release: () => (held = void held!.forEach((send) => send())),
  };
}

test('keys wait for the list that was asked for, and a click for an undo', async ({ page, scratch, openApp }) => {
  const link = await slowLink(page);
  await openApp(await projectOf(scratch));
  await visit(page, 'Chips');
  await expect(button(page, 'Boeing787 2')).toBeVisible();
  await expect(tiles(page)).toHaveCount(24);
  link.hold();
  await button(page, /^Unlabelled/).click();
  await press(page, 'ControlOrMeta+a', '1');
  link.release();
  await expect(button(page, 'Boeing737 22')).toBeVisible();
  await expect(button(page, 'Boeing787 2')).toBeVisible();

  await press(page, 'g');
  await expect(tiles(page)).toHaveCount(24);
  link.hold();
  await press(page, 'ControlOrMeta+z');
  await tiles(page).nth(5).click();
  await press(page, '2');
  link.release();
  await expect(button(page, 'Boeing787 3')).toBeVisible();
  await expect(button(page, 'Unlabelled 19')).toBeVisible();
});

test('a key or a click decides one chip, the one that was meant', async ({ page, scratch, openApp }) => {
  const project = await projectOf(scratch);
  await openApp(project);
  await visit(page, 'Chips');
  await button(page, /^Triage/).click();
  const { keyboard } = page;
  const bar = page.getByRole('group', { name: 'Selection' });
  const shown = page.getByRole('region', { name: 'Inspector' }).getByRole('heading', { level: 2 });
  const labels = () => labelsOf(project, join(scratch, 'loose', 'Boeing737'));
  await expect(bar).toContainText('1 of 20');

  await test.step('a double click', async () => {
    await page
      .getByRole('region', { name: 'One by one' })
      .getByRole('button', { name: 'Boeing737', exact: true })
      .dblclick();
    await expect(bar).toContainText('1 of 19');
  });

  await test.step('a held key', async () => {
    for (let repeat = 0; repeat < 16; repeat++) await keyboard.down('1');
    await keyboard.up('1');
    for (let repeat = 0; repeat < 3; repeat++) await keyboard.down('l');
    await keyboard.up('l');
    await expect(page.getByRole('combobox', { name: 'Class name' })).toHaveValue('');
    await keyboard.press('Escape');
    await expect(bar).toContainText('1 of 18');
  });

  await test.step('a class key in the same instant as undo', async () => {
    await page.evaluate(() => {
      dispatchEvent(new KeyboardEvent('keydown', { key: 'z', code: 'KeyZ', ctrlKey: true }));
      dispatchEvent(new KeyboardEvent('keydown', { key: '2', code: 'Digit2' }));
    });
    await expect(button(page, 'Boeing787 3')).toBeVisible();
    expect(await labels()).toEqual({ '0.png': 'Boeing737', '1.png': 'Boeing787' });
  });

  await test.step('redo leads on from its own chip', async () => {
    for (const key of ['ArrowRight', 'ArrowRight', '1', 'End', 'ControlOrMeta+z']) await keyboard.press(key);
    await expect(bar).toContainText('3 of 18');
    await expect(shown).toHaveText('4.png');
    for (const key of ['Home', 'ControlOrMeta+Shift+z']) await keyboard.press(key);
    await expect(bar).toContainText('3 of 17');
    await expect(shown).toHaveText('5.png');
  });

  await test.step('a reload comes back to the same chip', async () => {
    await expect(page).toHaveURL(/\?token=.*#project=first&workspace=chips&.*selected=%5B10%5D/);
    await page.reload();
    await expect(bar).toContainText('3 of 17');
    await expect(shown).toHaveText('5.png');
  });

  await test.step('a double click in Discover', async () => {
    await keyboard.press('d');
    const groups = page.getByRole('list', { name: 'Groups' }).getByRole('listitem');
    await expect(groups.nth(1)).toBeVisible();
    const [size] = /\d+(?= chip)/.exec(
      (await groups
        .first()
        .getByText(/\d chip/)
        .textContent())!,
    )!;
    await groups
      .first()
      .getByRole('button', { name: /^(Not a target|Accept)/ })
      .dblclick();
    await expect(button(page, `Unlabelled ${17 - Number(size)}`)).toBeVisible();
    await keyboard.press('ControlOrMeta+z');
    await expect(button(page, 'Unlabelled 17')).toBeVisible();
  });
});

test('a failure goes with its screen, and a dialog with its project', async ({ page, scratch, openApp }) => {
  const project = await projectOf(scratch);
  const link = await slowLink(page);
  await openApp(project);

  await button(page, 'Open project…').click();
  await typePath(page, join(scratch, 'absent.trihedral'));
  await expect(page.getByRole('alert')).toContainText('absent.trihedral');
  await visit(page, 'Chips');
  await expect(page.getByRole('alert')).toBeHidden();

  await button(page, 'Edit Boeing737').press('Enter');
  await page.keyboard.type('Renamed');
  link.hold();
  const second = join(scratch, 'second.trihedral');
  await cliJson('import', join(scratch, 'known'), '--project', second);
  const other = await page.context().newPage();
  await other.goto(page.url().split('#')[0]);
  await button(other, 'Open project…').click();
  await typePath(other, second);
  await expect(statusBar(other)).toContainText('second');

  await button(page, 'Save').click();
  await expect.poll(link.heldCount).toBeGreaterThan(1);
  link.release();
  await expect(statusBar(page)).toContainText('second');
  await expect(page.getByRole('dialog')).toBeHidden();
  for (const path of [project, second]) expect(Object.values(await labelsOf(path, scratch))).not.toContain('Renamed');
});
