// The list as one page to hand on: for each scene its picture, counts, changes and cards.
import { basename } from 'node:path';
import { html } from 'hono/html';
import type { SiteOverview } from '../../../../src-preload/contract/sites.ts';
import { CHANGE_WORDS } from '../../../../src-preload/shared/change-words.ts';
import { geometryFacts } from '../../../../src-preload/shared/geometry-words.ts';
import { outlineOf } from '../../../../src-preload/shared/target-list.ts';
import { count, utcMinute } from '../../../../src-preload/shared/words.ts';
import { centreOf } from '../../../../src-preload/shared/boxes.ts';
import type { Picture } from '../../../imagery/display/pictures.ts';
import { stepOf } from '../../../jobs/job.ts';
import { pageOf, type Markup } from '../../../page.ts';
import type { Project } from '../../../store/project.ts';
import { geometryOfScene } from '../../scenes/geometry.ts';
import { nameAndUpdateSite } from '../../sites/update.ts';
import { mapInTurns } from '../../turns.ts';
import type { ListedScene, ListedTarget } from '../list.ts';
import {
  colourOf,
  headingOf,
  modelOf,
  placeOf,
  sizeAndOriginOf,
  standingOf,
  targetPictures,
  timeOf,
  type Report,
} from '../report.ts';
import { byClass, countsByClass, swatch, withStatus } from './counts.ts';
import { changesMarkup, changesOf, countsByPass, type PassChanges } from './changes.ts';
import { chipFigure, sceneFigure } from './figures.ts';
import { layoutsOf, type TargetMark } from './layout.ts';
import { briefingStyles } from './styles.ts';

/** About 220 dots an inch across a page. */
const SCENE_PICTURE_PX = 1600;

const markOf = (project: Project, { row, classId }: ListedTarget, hasArrived = false): TargetMark => ({
  id: row.id,
  label: `${hasArrived ? '+' : ''}${row.id}`,
  outline: outlineOf(row),
  colour: colourOf(project, classId),
  isConfirmed: row.status === 'confirmed',
});

const facts = (pairs: string[][]): Markup[] =>
  pairs.map(
    ([name, value]) =>
      html`<dt>${name}</dt>
        <dd>${value}</dd>`,
  );

function card(project: Project, target: ListedTarget, picture?: Picture): Markup {
  const { row } = target;
  const mark = markOf(project, target);
  return html`<article class="card" id="target-${row.id}">
    ${chipFigure(picture, `Target ${row.id}`, mark)}
    <div class="text">
      <h4>
        <span>${swatch(mark.colour)}<bdi>${headingOf(row)}</bdi></span
        ><span class="muted">#${row.id}</span>
      </h4>
      <p class="${row.status === 'confirmed' ? 'good' : 'muted'}">${standingOf(row)}</p>
      <p>${sizeAndOriginOf(target)}</p>
      <p>${placeOf(row)}</p>
      ${row.note && html`<p class="note" dir="auto">${row.note}</p>`}
    </div>
  </article>`;
}

/** The figure of a scene, and then its close-ups. */
async function figuresOf(
  report: Report,
  { scene, file, targets }: ListedScene,
  changes?: PassChanges,
): Promise<Markup[]> {
  if (!file)
    return [html`<p class="notice bad">This scene's file could not be read, so it has no pictures or positions.</p>`];
  const [{ engines, project, job }, { source, info }, notable] = [report, file, changes?.notable ?? []];
  const arrived = new Set(notable.flatMap(({ change, toId }) => (change === 'arrived' ? [toId] : [])));
  const departed = notable.flatMap(({ change, boxes }) => (change === 'departed' ? [centreOf(boxes[1])] : []));
  const layouts = layoutsOf(
    info,
    targets.map((target) => markOf(project, target, arrived.has(target.row.id))),
    departed,
  );
  const wanted = layouts.map(({ region }) => ({ source, region, maxSidePx: SCENE_PICTURE_PX }));
  const pictures = await Array.fromAsync(engines.workers.map('pictureRegion', wanted, job.signal));
  const { northDeg } = await geometryOfScene(engines.workers, project, scene.id);
  const closeUps = layouts.slice(1).map(({ region }, index) => ({ name: 'ABC'[index], region }));
  const [whole, ...parts] = layouts.map((layout, index) =>
    sceneFigure({ layout, picture: pictures[index], info, northDeg, departed, closeUps: index === 0 ? closeUps : [] }),
  );
  const { width, height } = layouts[0].region;
  const key = [
    targets.length > 0 && 'Solid outline: confirmed. Dashed: not confirmed.',
    arrived.size > 0 && '+ arrived.',
    departed.length > 0 && '× departed.',
    width * height < info.width * info.height && 'The scene goes on beyond this view.',
  ];
  return [
    html`<figure>
      ${whole}
      <figcaption>
        ${byClass(targets).map(({ name, classId }) => html`<span>${swatch(colourOf(project, classId))}<bdi>${name}</bdi></span>`)}
        <span>${key.filter(Boolean).join(' ')}</span>
      </figcaption>
    </figure>`,
    ...parts.map(
      (part, index) =>
        html`<figure class="close-up">
          ${part}
          <figcaption>Close-up ${closeUps[index].name}</figcaption>
        </figure>`,
    ),
  ];
}

function imageryOf({ scene, file }: ListedScene): string[][] {
  const known = (file ? geometryFacts(file.info) : []).filter(
    ({ field, origin }) => field === 'rangeDirection' || (field !== 'scale' && origin !== 'assumed'),
  );
  return [
    ['Size', `${count(scene.width)} × ${count(scene.height)} px`],
    ...known.map(({ title, text, origin }) => [title, origin === 'stated' ? text : `${text} (${origin})`]),
  ];
}

async function sectionOf(
  report: Report,
  listed: ListedScene,
  pictures: Map<number, Picture>,
  site?: SiteOverview,
): Promise<Markup> {
  const [{ project }, { scene, targets }] = [report, listed];
  const changes = site && (await changesOf(report, site, scene.id));
  const total = (value: number | undefined, what: string, kind?: string): Markup | undefined =>
    value ? html`<span class="${kind}"><b>${count(value)}</b> ${what}</span>` : undefined;
  const [figure, ...closeUps] = await figuresOf(report, listed, changes);
  const counts = html`<div class="columns">
    <div>
      <h3>Counts by class</h3>
      ${countsByClass(project, targets)}
    </div>
    <div>
      <h3>Imagery</h3>
      <dl>${facts(imageryOf(listed))}</dl>
    </div>
  </div>`;
  const cards = html`<h3>Targets</h3>
    <div class="cards">
      ${await mapInTurns(targets, (target) => card(project, target, pictures.get(target.row.id)))}
    </div>`;
  const isSearched = targets.length > 0 || project.passes.state(scene.id).searched === 1;
  return html`<section>
    <h2>${timeOf(scene.time)} <small>${basename(scene.path)}</small></h2>
    <p class="totals">
      ${isSearched ? html`<span><b>${count(targets.length)}</b> ${targets.length === 1 ? 'target' : 'targets'}</span>` : html`<b>Not searched</b>`}
      ${(['confirmed', 'predicted', null] as const).map((status) => total(withStatus(targets, status), status ?? 'with no class'))}
      ${(['arrived', 'departed'] as const).map((kind) => total(changes?.comparison.tally[kind], CHANGE_WORDS[kind], kind))}
    </p>
    ${project.scenes.read([scene.id], ['search'])[0].search?.complete === false && html`<p class="notice bad">The last search stopped before the end of this scene.</p>`}
    ${figure} ${targets.length > 0 && counts} ${closeUps} ${changes && (await changesMarkup(report, changes))}
    ${site && countsByPass(project, site, scene.id)} ${targets.length > 0 && cards}
  </section>`;
}

export async function briefingOf(report: Report): Promise<string> {
  const { engines, project, job, scenes, title, summary, selection, analyst, preparedAt } = report;
  const pictures = await targetPictures(report);
  const sites = new Map<number | null, SiteOverview>();
  // A site's counts and changes are of all its targets, and so would tell of those that a filter has left out.
  for (const id of new Set(selection ? [] : scenes.flatMap(({ scene }) => scene.siteId ?? [])))
    sites.set(id, await nameAndUpdateSite(engines, project, id, job));
  const sections = await Array.fromAsync(scenes.toReversed(), (listed, index) => {
    const step = stepOf(job, 'Picturing scenes', index, scenes.length);
    return sectionOf({ ...report, job: step }, listed, pictures, sites.get(listed.scene.siteId));
  });
  const about = [
    ['Analyst', analyst],
    ['Prepared', utcMinute(preparedAt)],
    ['Model', modelOf(project)],
    ['Project', project.name],
  ];
  const body = html`<dl class="about">${about.map((pair) => html`<div>${facts([pair])}</div>`)}</dl>
    ${summary && html`<p class="summary" dir="auto">${summary}</p>`}
    ${selection && html`<p class="notice">Not every target is listed: only ${selection}.</p>`} ${sections}
    <footer>
      An analyst has labelled or accepted each confirmed class. A predicted class is the model's answer, with its
      confidence, which nobody has checked. Sizes are those of the outlines, on flat ground. Positions are in WGS84, and
      as accurate as the image's own.
    </footer>`;
  return pageOf(title, body, briefingStyles(`${title}. Prepared by ${analyst}, ${utcMinute(preparedAt)}`));
}
