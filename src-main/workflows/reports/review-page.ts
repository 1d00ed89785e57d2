// A review as one page, for those who decide on an update, or audit it, away from the app. It holds no imagery.
import { html } from 'hono/html';
import { basename } from 'node:path';
import type { DetectorReview } from '../../../src-preload/contract/detector.ts';
import type { Evaluation, Review, Share } from '../../../src-preload/contract/models.ts';
import {
  DETECTOR_MEASURES,
  detectorNotes,
  rivalName,
} from '../../../src-preload/shared/evaluation/detector-wording.ts';
import {
  apartFrom,
  cellsOf,
  confusedClasses,
  differenceOf,
  MANY_CLASSES,
} from '../../../src-preload/shared/evaluation/matrix-cells.ts';
import {
  comparisonOf,
  CROSS_VALIDATED,
  DECISIONS,
  decisionsOn,
  evidence,
  interval,
  leftOutNotes,
  measureOf,
  noConcerns,
  recallChange,
  rejectionCaution,
  STAND_INS,
  TOTALS,
} from '../../../src-preload/shared/evaluation/wording.ts';
import { count, counted, percent, signed, utcMinute } from '../../../src-preload/shared/words.ts';
import { pageOf, type Markup } from '../../page.ts';
import type { Project } from '../../store/project.ts';
import { matrixSvg } from './matrix.ts';

const MAX_LISTED_CHIPS = 200;

function table(header: string[], rows: (Markup | string)[][]): Markup {
  return html`<table>
    <thead>
      <tr>
        ${header.map((title) => html`<th>${title}</th>`)}
      </tr>
    </thead>
    <tbody>
      ${rows.map(
        (cells) =>
          html`<tr>
            ${cells.map((cell) => html`<td>${cell}</td>`)}
          </tr>`,
      )}
    </tbody>
  </table>`;
}

function measured(measure: Share | string | null): Markup {
  if (measure === null || typeof measure === 'string')
    return html`<span class="muted">${measure ?? 'not measured'}</span>`;
  return html`${percent(measure.value)} <small class="muted">${evidence(measure)} · ${interval(measure)}</small>`;
}

function facts({ summary, origin, live }: Review): Markup {
  const { state, method, settings, threshold, createdAt } = summary;
  const rows = [
    ['State', state],
    ...decisionsOn(summary).map(({ action, by, at, reason }) => [
      DECISIONS[action],
      `by ${by}, ${utcMinute(at)}${reason && `: ${reason}`}`,
    ]),
    ['Made', `${utcMinute(createdAt)}. ${origin}`],
    ['Method', [method, ...Object.entries(settings).map((setting) => setting.join(' '))].join(', ')],
    ['Threshold for "unknown"', threshold === 0 ? 'the default, from training data' : `moved by hand to ${threshold}`],
    live && ['Compared with', `version ${live.version}`],
  ].filter((row) => Array.isArray(row));
  return html`<dl>
    ${rows.map(
      ([name, value]) =>
        html`<dt>${name}</dt>
          <dd>${value}</dd>`,
    )}
  </dl>`;
}

function conclusion({ concerns, outdated, evaluation, live }: Review): Markup {
  const objections = [
    (evaluation.stale || live?.stale) && 'Test chips or their labels have changed since these figures were measured.',
    outdated && `This candidate is out of date. ${outdated}`,
    ...concerns.map(({ text }) => text),
  ].filter(Boolean);
  if (objections.length === 0) return html`<p class="notice">${noConcerns(live)}</p>`;
  return html`<ul class="notice bad">
    ${objections.map((text) => html`<li>${text}</li>`)}
  </ul>`;
}

function matrices(evaluation: Evaluation, live: Evaluation | null): Markup {
  const both = live ? [live, evaluation] : [evaluation];
  const confused = confusedClasses(both);
  const rows = evaluation.classes.length > MANY_CLASSES ? confused : undefined;
  const pictures = both.map((one) => matrixSvg(`Version ${one.version}`, one, cellsOf(one, false), rows));
  if (live) pictures.push(matrixSvg('Difference', evaluation, differenceOf(evaluation, live, false), rows));
  return html`<p class="muted">
      Blue is right, or better; orange is wrong, or worse.
      ${rows && `Only the ${rows.length} of ${evaluation.classes.length} classes with errors are shown.`}
    </p>
    <div class="figures">${pictures.map((picture) => html`<figure>${picture}</figure>`)}</div>`;
}

function classTable({ classes }: Evaluation, live: Evaluation | null): Markup {
  const rows = classes.map((entry, index) => {
    const points = recallChange(entry, live?.classes[index]);
    const change = points ? html`<span class="${points > 0 ? 'good' : 'bad'}">${signed(points, 1)}</span>` : '';
    return [
      entry.name + (entry.crossValidated ? ' †' : ''),
      measured(measureOf(entry, 'recall')),
      ...(live ? [measured(measureOf(live.classes[index], 'recall')), change] : []),
      measured(measureOf(entry, 'precision')),
    ];
  });
  const before = live ? [`Recall of version ${live.version}`, 'Change, in points'] : [];
  return html`${table(['Class', 'Recall', ...before, 'Precision'], rows)}
  ${classes.some(({ crossValidated }) => crossValidated) && html`<p class="muted">${CROSS_VALIDATED}</p>`}`;
}

function brokenChips(project: Project, { evaluation, broken, mended }: Review): Markup {
  const names = project.classes.names();
  const listed = new Set(broken.slice(0, MAX_LISTED_CHIPS));
  const rows = project.evaluations
    .results(evaluation.id)
    .filter(({ chipId }) => listed.has(chipId))
    .map(({ chipId, truthId, bestId, known }) => {
      const { source, box, sceneId } = project.chips.record(chipId);
      const place = sceneId === null ? '' : ` at ${Math.round(box[0])}, ${Math.round(box[1])}`;
      return [
        basename(source) + place,
        names.get(truthId) ?? '',
        known < 0 ? apartFrom(evaluation.classes, 'unknown') : (names.get(bestId) ?? ''),
      ];
    });
  return html`<h2>Chips that changed</h2>
    <p>
      ${counted(broken.length, 'test chip')} went from right to wrong, and ${count(mended.length)} from wrong to right.
      ${broken.length > listed.size && `The first ${listed.size} are listed.`}
    </p>
    ${rows.length > 0 && table(['Now wrong', 'Label', 'Answer'], rows)}`;
}

function totals(review: Review): Markup {
  const { evaluation, live } = review;
  const rows = TOTALS.map((total) => {
    const change = comparisonOf(total, review);
    return [
      html`${total.title}<br /><small class="muted">${total.meaning}</small>`,
      measured(evaluation[total.field]),
      change ? `${percent(change.before.value)} to ${percent(change.after.value)}` : '',
    ];
  });
  const against = live ? `From version ${live.version}, on the same chips` : '';
  const caution = rejectionCaution(evaluation);
  return html`${table(['With counts and 95% intervals', `Version ${evaluation.version}`, against], rows)}
    ${caution && html`<p><strong>${caution}</strong></p>`}
    <p>${leftOutNotes(evaluation).join(' ')}</p>
    ${evaluation.standIns > 0 && html`<p class="muted">${STAND_INS}</p>`}`;
}

function detectorSection(detector: DetectorReview): Markup {
  const { figures, live } = detector;
  const rows = DETECTOR_MEASURES.map((measure) => [
    measure.title,
    ...[figures, live].flatMap((one) =>
      one ? [html`${measure.value(one)} <small class="muted">${measure.evidence(one)}</small>`] : [],
    ),
  ]);
  return html`<h2>Detector</h2>
    ${figures && table(['On held-out scenes', 'This version', ...(live ? [rivalName(live)] : [])], rows)}
    <p>${detectorNotes(detector).join(' ')}</p>`;
}

export function reviewPage(project: Project, review: Review): Promise<string> {
  const { evaluation, live } = review;
  return pageOf(
    `${project.name}: model version ${evaluation.version}`,
    html`${conclusion(review)} ${totals(review)} ${facts(review)} ${review.detector && detectorSection(review.detector)}
      <h2>Each class</h2>
      ${classTable(evaluation, live)}
      <h2>Confusion</h2>
      ${matrices(evaluation, live)} ${live && brokenChips(project, review)}`,
  );
}
