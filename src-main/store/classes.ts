import type { ClassSummary } from '../../src-preload/contract/chips.ts';
import { LIVE, Queries } from './database.ts';

export class Classes extends Queries {
  find(name: string): number | undefined {
    return this.sql.column<number>('SELECT id FROM classes WHERE name = ?', name).at(0);
  }

  /** The id of the class with this name, which is made if there is none. */
  ensure(name: string): number {
    return this.find(name) ?? this.sql.run('INSERT INTO classes (name, colour) SELECT ?, count(*) FROM classes', name);
  }

  names(): Map<number, string> {
    const rows = this.sql.all<{ id: number; name: string }>('SELECT id, name FROM classes ORDER BY id');
    return new Map(rows.map(({ id, name }) => [id, name]));
  }

  /** The classes that have chips or are in the live model. The rest are kept only for undo and for old versions. */
  inUse(): ClassSummary[] {
    const rows = this.sql.all<Omit<ClassSummary, 'inLiveModel'> & { live: number }>(`
      SELECT id, name, colour,
        (SELECT count(*) FROM chips WHERE class_id = classes.id AND role = 'train') AS train,
        (SELECT count(*) FROM chips WHERE class_id = classes.id AND role = 'test') AS test,
        EXISTS (SELECT 1 FROM version_classes WHERE version = ${LIVE} AND class_id = classes.id) AS live
      FROM classes ORDER BY id`);
    return rows
      .map(({ live, ...summary }) => ({ ...summary, inLiveModel: live === 1 }))
      .filter(({ train, test, inLiveModel }) => inLiveModel || train + test > 0);
  }

  rename(id: number, name: string): void {
    this.sql.run('UPDATE classes SET name = ? WHERE id = ?', name, id);
  }
}
