/** When and where each scene was taken, the sites that they are passes over, and what changed between those. */
export const sitesFormat2 = `
  -- A site is listed for as long as it has a scene, and is never deleted, so that steps of undo keep their meaning.
  CREATE TABLE sites (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL) STRICT;

  ALTER TABLE scenes ADD COLUMN site_id INTEGER REFERENCES sites;
  ALTER TABLE scenes ADD COLUMN file_time TEXT;
  ALTER TABLE scenes ADD COLUMN given_time TEXT;
  ALTER TABLE scenes ADD COLUMN time TEXT AS (coalesce(given_time, file_time));
  ALTER TABLE scenes ADD COLUMN awaited_search TEXT; -- JSON: the settings of a search that has yet to reach it
  ALTER TABLE scenes ADD COLUMN counted TEXT; -- JSON: its counts by class, and what they were worked out from
  ALTER TABLE scenes ADD COLUMN clutter_basis TEXT; -- what the site's fixed clutter was last carried into it from
  ALTER TABLE scenes ADD COLUMN placement TEXT; -- JSON; null until its file has been read for it
  CREATE INDEX scenes_by_site ON scenes (site_id, time) WHERE site_id NOT NULL;

  -- The dismissed target of another pass, on whose account this one was dismissed.
  ALTER TABLE targets ADD COLUMN clutter_of INTEGER;
  CREATE INDEX dismissed_by_scene ON targets (scene_id) WHERE decision = 'not-target' AND NOT removed;

  CREATE TRIGGER scene_left_site AFTER UPDATE OF site_id ON scenes WHEN new.site_id IS NOT old.site_id BEGIN
    UPDATE clock SET now = now + 1;
    UPDATE targets SET decision = 'open', clutter_of = NULL, stamp = (SELECT now FROM clock)
      WHERE scene_id = new.id AND clutter_of NOT NULL AND how IS NULL;
    UPDATE scenes SET clutter_basis = NULL WHERE id = new.id;
  END;

  -- Worked out from the rest, and worked out again when its basis is no longer that of its passes.
  CREATE TABLE comparisons (
    from_id INTEGER REFERENCES scenes,
    to_id INTEGER REFERENCES scenes,
    basis TEXT NOT NULL,
    summary TEXT NOT NULL, -- JSON
    changes TEXT NOT NULL, -- JSON
    PRIMARY KEY (from_id, to_id)
  ) STRICT;
`;
