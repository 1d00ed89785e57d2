// The list as one page to hand on: for each scene its picture, counts, changes and cards.
import { basename } from 'node:path';
import { html } from 'hono/html';
import { geometryFacts } from '../../../../src-preload/shared/geometry-words.ts';
import { outlineOf } from '../../../../src-preload/shared/target-list.ts';
import { count, utcMinute } from '../../../../src-preload/shared/words.ts';
import type { Picture } from '../../../imagery/display/pictures.ts';
import { stepOf } from '../../../jobs/job.ts';
import { pageOf, type Markup } from '../../../page.ts';
import type { Project } from '../../../store/project.ts';
import { geometryOfScene } from '../../scenes/geometry.ts';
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
import { chipFigure, regionFor, sceneFigure, type Mark } from './figures.ts';
import { BRIEFING_STYLES } from './styles.ts';

/** About 220 dots an inch across a page. */
const SCENE_PICTURE_PX = 1600;

const markOf = (project: Project, { row, classId }: ListedTarget): Mark & { id: number } => ({
  id: row.id,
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

async function figureOf({ workers, project, job }: Report, { scene, file, targets }: ListedScene): Promise<Markup> {
  if (!file)
    return html`<p class="notice bad">This scene's file could not be read, so it has no pictures or positions.</p>`;
  const { source, info } = file;
  const region = regionFor(
    info,
    targets.map(({ row }) => row),
  );
  const [picture] = await Array.fromAsync(
    workers.map('pictureRegion', [{ source, region, maxSidePx: SCENE_PICTURE_PX }], job.signal),
  );
  const { northDeg } = await geometryOfScene(workers, project, scene.id);
  const marks = targets.map((target) => markOf(project, target));
  const isPart = region.width < info.width || region.height < info.height;
  return html`<figure>
    ${sceneFigure({ picture, info, northDeg, marks, departed: [] })}
    <figcaption>
      ${byClass(targets).map(({ name, classId }) => html`<span>${swatch(colourOf(project, classId))}<bdi>${name}</bdi></span>`)}
      <span
        >Solid: confirmed. Dashed: not
        confirmed.${isPart ? ' This is the part of the scene that holds the targets.' : ''}</span
      >
    </figcaption>
  </figure>`;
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

async function sectionOf(report: Report, listed: ListedScene, pictures: Map<number, Picture>): Promise<Markup> {
  const { project } = report;
  const { scene, targets } = listed;
  const totals: [number, string][] = [
    [withStatus(targets, 'confirmed'), 'confirmed'],
    [withStatus(targets, 'predicted'), 'predicted'],
    [withStatus(targets, null), 'with no class'],
  ];
  const details = html`<div class="columns">
      <div>
        <h3>Counts by class</h3>
        ${countsByClass(project, targets)}
      </div>
      <div>
        <h3>Imagery</h3>
        <dl>${facts(imageryOf(listed))}</dl>
      </div>
    </div>
    <h3>Targets</h3>
    <div class="cards">${targets.map((target) => card(project, target, pictures.get(target.row.id)))}</div>`;
  return html`<section>
    <h2>${timeOf(scene.time)} <small>${basename(scene.path)}</small></h2>
    <p class="totals">
      <span><b>${count(targets.length)}</b> ${targets.length === 1 ? 'target' : 'targets'}</span>
      ${totals.map(([value, what]) => value > 0 && html`<span><b>${count(value)}</b> ${what}</span>`)}
    </p>
    ${await figureOf(report, listed)} ${targets.length > 0 && details}
  </section>`;
}

export async function briefingOf(report: Report): Promise<string> {
  const { project, job, scenes, title, summary, selection, analyst, preparedAt } = report;
  const pictures = await targetPictures(report);
  const sections = await Array.fromAsync(scenes.toReversed(), (scene, index) =>
    sectionOf({ ...report, job: stepOf(job, 'Picturing scenes', index, scenes.length) }, scene, pictures),
  );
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
  return pageOf(title, body, BRIEFING_STYLES);
}
