// A site in a briefing: its counts over the last passes, and what has changed since the pass before.
import { html } from 'hono/html';
import type { Change, Comparison, SiteOverview } from '../../../../src-preload/contract/sites.ts';
import { CHANGE_WORDS, doubtsOf, registrationText, tallyText } from '../../../../src-preload/shared/change-words.ts';
import { plus } from '../../../../src-preload/shared/ground-grid.ts';
import { lonLatText, outlineOf, pixelText } from '../../../../src-preload/shared/target-list.ts';
import type { Box } from '../../../../src-preload/shared/terms.ts';
import { count, utcMinute } from '../../../../src-preload/shared/words.ts';
import { centreOf } from '../../../../src-preload/shared/boxes.ts';
import { UserError } from '../../../errors.ts';
import type { Picture } from '../../../imagery/display/pictures.ts';
import type { Markup } from '../../../page.ts';
import type { Project } from '../../../store/project.ts';
import { sceneAtHand } from '../../scenes/scenes.ts';
import { comparePasses } from '../../sites/compare.ts';
import { gridInSite } from '../../sites/grids.ts';
import { colourOf, picturesOf, type Report } from '../report.ts';
import { countCell, swatch } from './counts.ts';
import { chipFigure } from './figures.ts';
import type { Mark } from './layout.ts';

/** As many columns as a page has room for. */
const SHOWN_PASSES = 8;

/** Past this a reader wants the tally, and not the pictures. */
const MAX_CARDS = 200;

const NOTABLE: Change['change'][] = ['arrived', 'departed', 'changed-class', 'unclear'];

export interface PassChanges {
  comparison: Comparison;
  since: string;
  /** Each with its box in the earlier pass and in the later. Where a pass lacks it, that is the same ground. */
  notable: (Change & { boxes: Box[] })[];
}

export async function changesOf(
  { engines, project }: Report,
  { passes }: SiteOverview,
  sceneId: number,
): Promise<PassChanges | undefined> {
  const index = passes.findIndex(({ id }) => id === sceneId);
  if (index < 1) return undefined;
  const earlier = passes[index - 1];
  const comparison = await comparePasses(engines.workers, project, earlier.id, sceneId);
  const grids = [earlier.id, sceneId].map((id) => gridInSite(project, id));
  const carried = (box: Box, to: number): Box => {
    const ground = plus(grids[1 - to].toGround(centreOf(box)), comparison.registration.offset, to === 1 ? 1 : -1);
    const [x, y] = grids[to].toPixel(ground);
    const half = (Math.max(box[2] - box[0], box[3] - box[1]) * grids[1 - to].pixelM) / grids[to].pixelM / 2;
    return [x - half, y - half, x + half, y + half];
  };
  const notable = comparison.changes
    .filter(({ change }) => NOTABLE.includes(change))
    .map((change) => ({
      ...change,
      boxes: [change.fromId, change.toId].map((id, side) =>
        id === null ? carried(change.box, side) : project.targets.read([id], ['box'])[0].box,
      ),
    }));
  return { comparison, since: earlier.time, notable };
}

/** In the scene's stretch, since bare ground in one of its own looks bright. None where the file is away. */
async function picturesIn({ engines, project, job }: Report, sceneId: number, boxes: Box[]): Promise<Picture[]> {
  if (boxes.length === 0) return [];
  try {
    const source = await sceneAtHand(project, sceneId);
    const { stretches, remap } = await engines.workers.run('readTones', source);
    return await picturesOf(engines.workers, source, boxes, job, stretches[remap]);
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
}

const nameOf = ({ classes }: Project, classId: number | null): string =>
  classId === null ? 'No class' : classes.state(classId).name;

function changeCard(
  project: Project,
  { change, fromId, toId, classId, formerClassId, box, lon, lat }: Change,
  pictures: (Picture | undefined)[],
): Markup {
  const ids = [fromId, toId];
  const marks = ids.map((id, side): Mark | undefined => {
    const target = project.sceneTargets.withIds(id === null ? [] : [id]).at(0);
    const colour = colourOf(project, (side === 0 ? formerClassId : null) ?? classId);
    return target && { outline: outlineOf(target), colour, isConfirmed: target.decision === 'labelled' };
  });
  const isConfirmed = marks.every((mark) => mark?.isConfirmed ?? true);
  return html`<article class="card change">
    <div class="pair">
      ${['Before', 'After'].map((when, side) => chipFigure(pictures[side], when, marks[side], when))}
    </div>
    <div class="text">
      <h4>
        <span>${swatch(colourOf(project, classId))}<bdi>${nameOf(project, classId)}</bdi></span
        ><span class="${change}">${CHANGE_WORDS[change]}</span>
      </h4>
      <p class="muted">
        ${ids.flatMap((id) => (id === null ? [] : `#${id}`)).join(', now ')}${classId !== null && `, ${isConfirmed ? 'confirmed' : 'predicted'}`}${formerClassId !== null && html`. It was <bdi>${nameOf(project, formerClassId)}</bdi>.`}
      </p>
      <p>${lon === null || lat === null ? pixelText(box) : lonLatText({ lon, lat })}</p>
    </div>
  </article>`;
}

export async function changesMarkup(report: Report, { comparison, since, notable }: PassChanges): Promise<Markup> {
  const shown = notable.slice(0, MAX_CARDS);
  const [before, after] = await Array.fromAsync([comparison.fromId, comparison.toId], (id, side) =>
    picturesIn(
      report,
      id,
      shown.map(({ boxes }) => boxes[side]),
    ),
  );
  return html`<h3>Changes since ${utcMinute(since)}</h3>
    <p class="lead">
      ${tallyText(comparison.tally)}. <span class="muted">${registrationText(comparison)}</span>
      ${shown.length < notable.length && `The first ${count(MAX_CARDS)} changes are pictured.`}
    </p>
    ${doubtsOf(comparison).map((doubt) => html`<p class="notice bad">${doubt}</p>`)}
    <div class="cards changes">
      ${shown.map((change, at) => changeCard(report.project, change, [before.at(at), after.at(at)]))}
    </div>`;
}

/** Up to this pass. Nothing for a site's first. */
export function countsByPass(project: Project, site: SiteOverview, sceneId: number): Markup | undefined {
  const passes = site.passes.slice(0, site.passes.findIndex(({ id }) => id === sceneId) + 1).slice(-SHOWN_PASSES);
  if (passes.length < 2) return undefined;
  const classIds = [...new Set(passes.flatMap(({ counts }) => counts.map(({ classId }) => classId)))];
  const countsOf = (ids: (number | null)[]): number[] =>
    passes.map(({ counts }) => counts.reduce((total, one) => total + (ids.includes(one.classId) ? one.count : 0), 0));
  const cells = (ids: (number | null)[]): Markup[] =>
    countsOf(ids).map((value, at) =>
      passes[at].searched
        ? countCell(value)
        : html`<td class="number nil">${value > 0 ? `${count(value)} or more` : '?'}</td>`,
    );
  classIds.sort(
    (one, other) =>
      Number(one === null) - Number(other === null) || countsOf([other]).at(-1)! - countsOf([one]).at(-1)!,
  );
  return html`<div class="whole">
    <h3>Counts by pass <small>confirmed and predicted together</small></h3>
    <table class="passes">
      <thead>
        <tr>
          <th>Class</th>
          ${passes.map(({ time, searched }) => html`<th class="number">${time.slice(0, 10)}<br />${searched ? time.slice(11, 16) : 'not searched'}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${classIds.map(
          (id) =>
            html`<tr>
              <th>${swatch(colourOf(project, id))}<bdi>${nameOf(project, id)}</bdi></th>
              ${cells([id])}
            </tr>`,
        )}
      </tbody>
      <tfoot>
        <tr>
          <th>All</th>
          ${cells(classIds)}
        </tr>
      </tfoot>
    </table>
  </div>`;
}
