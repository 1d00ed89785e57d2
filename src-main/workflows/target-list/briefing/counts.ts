import { groups, max, sort, sum } from 'd3-array';
import { html } from 'hono/html';
import { count } from '../../../../src-preload/shared/words.ts';
import type { Markup } from '../../../page.ts';
import type { Project } from '../../../store/project.ts';
import type { ListedTarget } from '../list.ts';
import { colourOf, headingOf } from '../report.ts';

export const swatch = (colour: string): Markup => html`<i class="swatch" style="background: ${colour}"></i>`;

export const countCell = (value: number): Markup =>
  html`<td class="number${value === 0 ? ' nil' : ''}">${value === 0 ? '–' : count(value)}</td>`;

export const withStatus = (targets: ListedTarget[], status: ListedTarget['row']['status']): number =>
  sum(targets, ({ row }) => Number(row.status === status));

/** The largest class first, and those with no class last. */
export function byClass(targets: ListedTarget[]): { name: string; classId: number | null; targets: ListedTarget[] }[] {
  const classes = groups(targets, ({ classId, row }) => classId ?? headingOf(row)).map(([, alike]) => ({
    name: headingOf(alike[0].row),
    classId: alike[0].classId,
    targets: alike,
  }));
  return sort(
    classes,
    ({ classId }) => classId === null,
    ({ targets }) => -targets.length,
    ({ name }) => name,
  );
}

export function countsByClass(project: Project, all: ListedTarget[]): Markup {
  const classes = byClass(all);
  const most = max(classes, ({ targets }) => targets.length)!;
  const cells = (targets: ListedTarget[]): Markup[] =>
    [withStatus(targets, 'confirmed'), withStatus(targets, 'predicted'), targets.length].map(countCell);
  const bar = (targets: number): Markup => html`<i style="width: ${((100 * targets) / most).toFixed(1)}%"></i>`;
  const rows = classes.map(({ name, classId, targets }) => {
    const confirmed = withStatus(targets, 'confirmed');
    return html`<tr>
      <th>${swatch(colourOf(project, classId))}<bdi>${name}</bdi></th>
      ${cells(targets)}
      <td class="bar"><div>${bar(confirmed)}${bar(targets.length - confirmed)}</div></td>
    </tr>`;
  });
  return html`<table class="counts">
    <thead>
      <tr>
        <th>Class</th>
        ${['Confirmed', 'Predicted', 'Total'].map((title) => html`<th class="number">${title}</th>`)}
        <td></td>
      </tr>
    </thead>
    <tbody>
      ${rows}
    </tbody>
    <tfoot>
      <tr>
        <th>All</th>
        ${cells(all)}
      </tr>
    </tfoot>
  </table>`;
}
