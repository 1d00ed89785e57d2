import type { DemoProgress } from '../../src-preload/contract/scatterers.ts';
import { LIVE, Queries } from './database.ts';

/** The classes that the demo's first model did not have. */
const IS_NEW = 'class_id NOT IN (SELECT class_id FROM version_classes WHERE version = first_version)';

/** A project that has a row here holds simulated imagery. */
export class Demo extends Queries {
  mark(sceneId: number, firstVersion: number, newType: string): void {
    this.sql.run('INSERT INTO demo VALUES (?, ?, ?)', sceneId, firstVersion, newType);
  }

  isSimulated(): boolean {
    return this.sql.get('SELECT 1 FROM demo') !== undefined;
  }

  progress(): DemoProgress | undefined {
    const hasNewClass = (state: string): string =>
      `(SELECT count(*) FROM versions JOIN version_classes ON version = id WHERE state = '${state}' AND ${IS_NEW})`;
    return this.sql.get(`
      SELECT scene_id AS sceneId, new_type AS newType,
        (SELECT count(*) FROM detections WHERE scene_id = demo.scene_id AND version = ${LIVE} AND known < 0) AS unknown,
        (SELECT count(*) FROM chips WHERE class_id IS NOT NULL AND ${IS_NEW}) AS labelled,
        ${hasNewClass('candidate')} AS trained,
        ${hasNewClass('live')} AS approved
      FROM demo`);
  }
}
