import { startServer } from '../support/cli.ts';
import { expect, test } from './fixtures.ts';
import { button } from './screen.ts';

test('a drop in a browser opens the picker, and a lost host is shown plainly', async ({ page, scratch }) => {
  const server = await startServer([], { TRIHEDRAL_HOME: scratch });
  try {
    await page.goto(server.url);
    await expect(button(page, 'Import folders…')).toBeVisible();
    await page.evaluate(() => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([], 'chip.png'));
      dispatchEvent(new DragEvent('drop', { dataTransfer }));
    });
    await expect(page.getByRole('dialog', { name: 'Import folders' })).toContainText('A browser does not tell');
  } finally {
    await server.stop();
  }
  await expect(page.getByRole('alert')).toContainText('No connection to Trihedral');
});
