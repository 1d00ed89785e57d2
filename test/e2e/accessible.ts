import { AxeBuilder } from '@axe-core/playwright';
import type { Page } from 'playwright/test';
import { expect } from './fixtures.ts';

/** What is on the screen has no serious finding, in either theme. */
export async function expectAccessible(page: Page, screen: string) {
  for (const theme of ['light', 'dark']) {
    // Sent directly, since a dialog may cover the button.
    await page.getByTitle(`Use the ${theme} theme`).dispatchEvent('click');
    const { violations } = await new AxeBuilder({ page })
      .options({ resultTypes: ['violations'] })
      .setLegacyMode()
      .analyze();
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    const findings = serious.flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
    );
    expect.soft(findings, `${screen}, ${theme}`).toEqual([]);
  }
}
