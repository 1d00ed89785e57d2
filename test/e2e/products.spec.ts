import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { capellaDelivery, sentinelGrd, under, written, zipOf } from '../imagery/products/vendors.ts';
import { cliJson } from '../support/cli.ts';
import { expect, test } from './fixtures.ts';
import { button, typePath, visit } from './screen.ts';

test('a product is added by its folder or zip, and relinked from the one to the other', async ({
  page,
  scratch,
  openApp,
}) => {
  const [project, downloads] = [join(scratch, 'products.trihedral'), join(scratch, 'downloads')];
  const first = under('S1A_first.SAFE', sentinelGrd());
  written(
    {
      'S1A_first.zip': zipOf(first),
      ...under('S1A_second.SAFE', sentinelGrd(1)),
      ...under('Capella', capellaDelivery()),
    },
    downloads,
  );
  await cliJson('import', join(downloads, 'S1A_first.zip'), '--project', project);
  rmSync(join(downloads, 'S1A_first.zip'));
  written(first, join(scratch, 'unpacked'));

  await openApp(project);
  await visit(page, 'Scenes');
  await button(page, 'Find the file…').click();
  await typePath(page, join(scratch, 'unpacked', 'S1A_first.SAFE'));
  await expect(page.getByText('Relinked 1 scene')).toBeVisible();
  await expect(page.getByRole('img', { name: /^Scale/ })).toBeVisible();

  await page.getByRole('button', { name: 'Add scenes' }).click();
  await typePath(page, downloads);
  await page.getByRole('checkbox', { name: 'Choose Capella' }).check();
  await button(page, 'S1A_second.SAFE').click();
  await button(page, 'Choose').click();
  await expect(page.getByText(/^CAPELLA_.*\d\.tif$/).first()).toBeVisible();
  await expect(page.getByText('S1A_second.SAFE')).toBeVisible();
  await expect(page.getByText(/preview|thumb|quick-look/)).toHaveCount(0);
});
