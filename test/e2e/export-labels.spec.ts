import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { cliJson } from '../support/cli.ts';
import { expect, test } from './fixtures.ts';
import { button, typePath, visit } from './screen.ts';
import { writeGenerated } from './vehicles.ts';

test('labels are exported from the Chips workspace, and never into a folder in use', async ({
  page,
  scratch,
  openApp,
}) => {
  const project = join(scratch, 'export.trihedral');
  writeGenerated(join(scratch, 'chips', 'Anvil'), 0, 6);
  await cliJson('import', join(scratch, 'chips'), '--project', project, '--role', 'train');
  await openApp(project);
  await visit(page, 'Chips');
  await button(page, 'Export…').click();
  const dialog = page.getByRole('dialog', { name: 'Export labels' });
  await dialog.getByRole('radio', { name: /^YOLO Images/ }).check();

  await button(page, 'Choose where…').click();
  await typePath(page, project);
  await button(page, 'Replace').click();
  await expect(dialog).toContainText('is not an empty folder');

  await button(page, 'Choose where…').click();
  await typePath(page, join(scratch, 'set'));
  await expect(dialog).toBeHidden();
  await expect(page.getByText('Exported 6 labels')).toBeVisible();
  expect(readdirSync(join(scratch, 'set', 'labels', 'train'))).toHaveLength(6);
});
