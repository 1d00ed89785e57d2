import { Option } from '@commander-js/extra-typings';
import * as z from 'zod';
import type { Outcome } from '../../../../src-preload/contract/targets.ts';
import { AREA_KINDS, AREA_WORDS, type AreaKind } from '../../../../src-preload/shared/areas.ts';
import { cornersOf } from '../../../../src-preload/shared/oriented-box.ts';
import { Box } from '../../../../src-preload/shared/terms.ts';
import { UserError } from '../../../errors.ts';
import { Engines } from '../../../jobs/engines.ts';
import { Project } from '../../../store/project.ts';
import { parsedBy, projectCommand } from '../options.ts';
import { print } from '../output.ts';
import { terminalJob } from '../session.ts';
import { addIds, sceneIdAt } from './targets.ts';

const box = parsedBy(
  z
    .string()
    .transform((text) => text.split(',').map(parseFloat))
    .pipe(Box),
  'pixel edges as x0,y0,x1,y1',
);

interface Row {
  /** Null for a scene that came with annotations. */
  id: number | null;
  kind: AreaKind;
  name: string;
  scope: string;
  scene: string | null;
  site: string | null;
}

function rowsOf({ areas, scenes, sites }: Project, sceneIds: number[]): Row[] {
  const pathOf = new Map(scenes.list().map(({ id, path }) => [id, path]));
  const holding = new Set(sceneIds.flatMap((id) => areas.of(id).map((area) => area.id)));
  const listed = areas.all().filter(({ id }) => sceneIds.length === 0 || holding.has(id));
  const annotated = scenes.read(sceneIds.length > 0 ? sceneIds : [...pathOf.keys()], ['annotated', 'path']);
  return [
    ...listed.map((area) => {
      const [{ sceneId, siteId }] = areas.read([area.id], ['sceneId', 'siteId']);
      const site = siteId === null ? null : sites.read([siteId], ['name'])[0].name;
      return { ...area, scene: sceneId === null ? null : pathOf.get(sceneId)!, site };
    }),
    ...annotated
      .filter(({ annotated }) => annotated)
      .map(({ path }): Row => ({
        id: null,
        kind: 'reviewed',
        name: 'Came with annotations',
        scope: 'scene',
        scene: path,
        site: null,
      })),
  ];
}

const describe = ({ id, kind, name, scene, site }: Row): string =>
  [id ?? '-', AREA_WORDS[kind], name, scene ?? site ?? 'every scene'].join('\t');

export const areasCommand = projectCommand(
  'areas',
  'list, add or remove areas to search, to leave out, or fully reviewed',
)
  .argument('[scenes...]', 'the scenes that it concerns (default: every scene)')
  .option('--site <name>', 'the site that it concerns, with all its passes')
  .addOption(new Option('--add <kind>', 'add an area of this kind').choices(AREA_KINDS))
  .option('--file <file>', 'its polygons, as GeoJSON, KML or KMZ')
  .addOption(new Option('--box <x0,y0,x1,y1>', 'its edges in pixels').argParser(box).conflicts('file'))
  .addOption(
    new Option('--remove <ids>', 'remove these areas, such as 4,17').argParser<number[]>(addIds).conflicts('add'),
  )
  .addOption(new Option('--incomplete', "the scenes' annotations leave targets out").conflicts(['add', 'remove']))
  .action(async (paths, options) => {
    const { add: kind, file: path, box, remove, incomplete, site } = options;
    if (site !== undefined && paths.length > 0) throw new UserError('Give either scenes or --site.');
    if (!kind && (path ?? box)) throw new UserError('Say what the area is for, with --add.');
    if (kind && kind !== 'reviewed' && !(path ?? box)) throw new UserError('Give the area, with --file or --box.');
    if (paths.length === 0 && (incomplete ?? box ?? kind === 'reviewed')) throw new UserError('Say which scenes.');

    const { addAreas, doubtAnnotations, removeAreas } = await import('../../../workflows/scenes/areas.ts');
    using project = new Project(options.project);
    const siteId = site === undefined ? undefined : project.sites.named(site).id;
    const sceneIds = siteId
      ? project.sites.sceneIds(siteId)
      : [...new Set(paths.map((scene) => sceneIdAt(project, scene)))];
    const report = ({ text }: Outcome): void => print(options, [{ text }], () => text);
    if (remove) return report(removeAreas(project, remove));
    if (incomplete) return report(doubtAnnotations(project, sceneIds));
    if (!kind) return print(options, rowsOf(project, sceneIds), (rows) => rows.map(describe).join('\n') || 'No areas.');
    await using engines = new Engines();
    const scope = siteId ? 'site' : sceneIds.length > 0 ? 'scene' : 'project';
    const outline = box && cornersOf(box);
    report(await addAreas(engines.workers, project, { kind, scope, sceneIds, siteId, path, outline }, terminalJob()));
  });
