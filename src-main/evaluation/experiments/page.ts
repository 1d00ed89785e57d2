import { html } from 'hono/html';
import { pageOf, type Markup } from '../../page.ts';
import { RELEASE } from '../../program.ts';
import { chartOf } from './curves.ts';
import { sectionsOf, type ExperimentResult, type Section } from './results.ts';

function settingsOf({ label, method, rival, settings }: ExperimentResult): Markup {
  const given = Object.entries(settings).map(([name, value]) => `${name}=${value}`);
  return html`<dt>${label}</dt>
    <dd>${[rival ? `${rival} over ${method}` : method, ...given].join(', ')}</dd>`;
}

function sectionOf({ title, results, header, rows, notes }: Section): Markup {
  const headings = header.map((name, column) => html`<th class="${column > 0 ? 'number' : ''}">${name}</th>`);
  const lines = rows.map(
    ([name, ...cells]) =>
      html`<tr class="${name.startsWith(' ') ? 'muted' : ''}">
        <th scope="row" style="white-space: pre-wrap">${name}</th>
        ${cells.map((cell) => html`<td class="number">${cell}</td>`)}
      </tr>`,
  );
  return html`<h2>${title}</h2>
    <div class="figures">
      <figure>${chartOf(results)}</figure>
      <div>
        <table>
          <thead>
            <tr>
              ${headings}
            </tr>
          </thead>
          <tbody>
            ${lines}
          </tbody>
        </table>
      </div>
    </div>
    ${notes.map((note) => html`<p class="muted">${note}</p>`)}
    <details>
      <summary>Settings</summary>
      <dl>${results.map(settingsOf)}</dl>
    </details>`;
}

export function resultsPage(results: ExperimentResult[]): Promise<string> {
  const body = html`<p class="muted">
      Trihedral ${RELEASE}. Figures are means over the seeds, and spreads are standard deviations.
    </p>
    ${sectionsOf(results).map(sectionOf)}`;
  return pageOf('Experiments', body);
}
