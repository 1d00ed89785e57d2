import type { DemoProgress } from '../../src-preload/contract/scatterers.ts';
import { LIVE, Queries } from './database.ts';

/** Whether a column holds a class that the demo's first model did not have. */
const isNew = (column: string): string =>
  `${column} NOT IN (SELECT class_id FROM version_classes WHERE version = first_version)`;

/** A project that has a row here holds simulated imagery. */
export class Demo extends Queries {
  mark([sceneId, laterSceneId]: number[], firstVersion: number, newType: string): void {
    this.sql.run(
      'INSERT INTO demo (scene_id, later_scene_id, first_version, new_type) VALUES (?, ?, ?, ?)',
      sceneId,
      laterSceneId,
      firstVersion,
      newType,
    );
  }

  markFarmland(sceneId: number): void {
    this.sql.run('UPDATE demo SET farm_scene_id = ?', sceneId);
  }

  isSimulated(): boolean {
    return this.sql.get('SELECT 1 FROM demo') !== undefined;
  }

  progress(): DemoProgress | undefined {
    const hasNewClass = (state: string): string =>
      `(SELECT count(*) FROM versions JOIN version_classes ON version = id WHERE state = '${state}' AND ${isNew('class_id')})`;
    const named = (scene: string, condition: string): string =>
      `(SELECT count(*) FROM targets JOIN predictions ON chip_id = id AND version = ${LIVE}
        WHERE scene_id = demo.${scene} AND NOT removed AND ${condition})`;
    const inFarm = (condition: string): string =>
      `(SELECT count(*) FROM targets WHERE scene_id = demo.farm_scene_id AND NOT removed AND ${condition})`;
    const withDetector = (state: string): string =>
      `(SELECT count(*) FROM versions WHERE state = '${state}' AND detector NOT NULL)`;
    const shown = (scene: string): string => `(SELECT id FROM scenes WHERE id = demo.${scene} AND NOT removed)`;
    return this.sql.get(`
      SELECT ${shown('scene_id')} AS sceneId, ${shown('later_scene_id')} AS laterSceneId, new_type AS newType,
        ${named('scene_id', 'known < 0')} AS unknown,
        (SELECT count(*) FROM targets WHERE class_id NOT NULL AND NOT removed AND ${isNew('class_id')}) AS labelled,
        ${hasNewClass('candidate')} AS trained,
        ${hasNewClass('live')} AS approved,
        ${named('later_scene_id', `known >= 0 AND ${isNew('best_id')}`)} AS recognised,
        ${shown('farm_scene_id')} AS farmSceneId,
        ${inFarm('strength NOT NULL')} AS foundByCfar, ${inFarm('strength IS NULL AND score NOT NULL')} AS foundByDetector,
        ${withDetector('candidate')} AS detectorsTrained, ${withDetector('live')} AS detectorsApproved
      FROM demo`);
  }
}
