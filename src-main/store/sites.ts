import { UserError } from '../errors.ts';
import { isSameName } from './classes.ts';
import { Table } from './table.ts';

export interface Site {
  id: number;
  name: string;
}

const HAS_SCENES = 'EXISTS (SELECT 1 FROM scenes WHERE site_id = sites.id AND NOT removed)';

export class Sites extends Table<Site> {
  protected readonly table = 'sites';

  /** Those that have scenes, by name. */
  list(): Site[] {
    return this.sql.all(`SELECT id, name FROM sites WHERE ${HAS_SCENES} ORDER BY name COLLATE NOCASE, id`);
  }

  get(id: number): Site {
    const site = this.list().find((one) => one.id === id);
    if (!site) throw new UserError('That site is no longer in this project.');
    return site;
  }

  /** In any case of its letters. */
  find(name: string): Site | undefined {
    return this.list().find((site) => isSameName(site.name, name));
  }

  named(name: string): Site {
    const site = this.find(name);
    if (site) return site;
    const names = this.list().map((one) => one.name);
    const others = names.length > 0 ? `Its sites are ${names.join(', ')}.` : 'Make one with import --site.';
    throw new UserError(`This project has no site named ${name}. ${others}`);
  }

  /** A new one is listed once a step gives it a scene. */
  ensure(name: string): Site {
    return this.find(name) ?? { id: this.insert({ name }), name };
  }

  outsideAny(): number[] {
    return this.sql.column('SELECT id FROM scenes WHERE site_id IS NULL AND NOT removed ORDER BY id');
  }

  /** In order of time. Those with none come last. */
  sceneIds(id: number): number[] {
    return this.sql.column('SELECT id FROM scenes WHERE site_id = ? AND NOT removed ORDER BY time NULLS LAST, id', id);
  }

  /** The scenes that have a time, in its order. */
  passes(id: number): { id: number; path: string; time: string }[] {
    return this.sql.all(
      'SELECT id, path, time FROM scenes WHERE site_id = ? AND time NOT NULL AND NOT removed ORDER BY time, id',
      id,
    );
  }
}
