// Format 1 had chips and detections apart, and a log of states to swap. Format 2 has targets, and a log of changes.
import type Database from 'better-sqlite3';
import { carryOverSteps } from './format-2-steps.ts';

const centre = (box: string, axis: number): string => `REAL AS ((${box} ->> ${axis} + ${box} ->> ${axis + 2}) / 2.0)`;

const newTables = `
  -- Grows with every change to targets.
  CREATE TABLE clock (now INTEGER NOT NULL) STRICT;
  INSERT INTO clock VALUES (0);

  CREATE TABLE targets (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    removed INTEGER NOT NULL DEFAULT 0, -- listed nowhere, and kept for undo
    decision TEXT NOT NULL DEFAULT 'open' CHECK (decision IN ('open', 'labelled', 'unsure', 'not-target')),
    class_id INTEGER REFERENCES classes CHECK ((class_id IS NULL) = (decision != 'labelled')),
    how TEXT CHECK (how IN ('manual', 'imported', 'accepted')),
    confirmed INTEGER NOT NULL DEFAULT 0,
    corrected INTEGER NOT NULL DEFAULT 0,
    claims TEXT, -- JSON
    given_role TEXT CHECK (given_role IN ('train', 'test')), -- by the user
    settled_role TEXT, -- as an update used it
    chosen_role TEXT, -- by the app
    role TEXT AS (CASE
      WHEN removed OR class_id IS NULL THEN NULL
      WHEN how = 'accepted' THEN nullif(given_role, 'test')
      ELSE coalesce(given_role, settled_role, chosen_role, 'train') END) STORED,
    hash TEXT REFERENCES chips (hash),
    former_hash TEXT, -- so that a job can still read a chip whose cutting is undone meanwhile
    not_class_ids TEXT, -- JSON
    decided_by TEXT,
    decided_at TEXT,
    note TEXT,
    origin TEXT NOT NULL CHECK (origin IN ('imported', 'drawn', 'detected')),
    source TEXT NOT NULL,
    import_id INTEGER,
    scene_id INTEGER REFERENCES scenes,
    scene_key TEXT,
    box TEXT NOT NULL, -- JSON
    corners TEXT, -- JSON
    first_box TEXT NOT NULL, -- JSON
    strength REAL,
    score REAL,
    proposed_class TEXT,
    extent TEXT, -- JSON
    geometry TEXT NOT NULL DEFAULT '{}', -- JSON
    origins TEXT NOT NULL DEFAULT '{}', -- JSON
    overruled TEXT, -- JSON
    touched INTEGER NOT NULL DEFAULT 0,
    stamp INTEGER NOT NULL DEFAULT 0, -- the clock at its last change
    reshaped INTEGER NOT NULL DEFAULT 0, -- the clock when what a model sees of it last changed
    x ${centre('box', 0)},
    y ${centre('box', 1)},
    first_x ${centre('first_box', 0)},
    first_y ${centre('first_box', 1)}
  ) STRICT;

  CREATE TABLE steps (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    text TEXT NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0
  ) STRICT;

  -- Rows that a step changed alike.
  CREATE TABLE step_changes (
    step_id INTEGER NOT NULL REFERENCES steps ON DELETE CASCADE,
    kind TEXT NOT NULL, -- the table
    ids TEXT NOT NULL, -- JSON
    before TEXT NOT NULL, -- JSON
    after TEXT NOT NULL -- JSON
  ) STRICT;
  CREATE INDEX step_changes_by_step ON step_changes (step_id);

  ALTER TABLE scenes ADD COLUMN removed INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE scenes ADD COLUMN annotated INTEGER NOT NULL DEFAULT 0;

  -- Each class keeps the number key that it had by its place in the list.
  ALTER TABLE classes ADD COLUMN key INTEGER;
  UPDATE classes SET key = place FROM (
    SELECT id, row_number() OVER (ORDER BY id) - 1 AS place FROM classes WHERE NOT retired AND (
      id IN (SELECT class_id FROM chips) OR id IN (SELECT merged_into FROM classes)
      OR id IN (SELECT class_id FROM version_classes JOIN versions ON versions.id = version WHERE state = 'live'))
  ) AS listed WHERE listed.id = classes.id AND place < 10;
`;

const oldRows = `
  -- Detections are numbered on from the chips.
  CREATE TEMP TABLE old_detections AS
    SELECT *, id + (SELECT coalesce(max(id), 0) FROM chips) AS target_id FROM detections;

  -- A chip stood for each detection where each held the other's centre.
  CREATE TEMP TABLE covers AS
    WITH boxes AS MATERIALIZED (
      SELECT id, scene_id, box ->> 0 AS l, box ->> 1 AS t, box ->> 2 AS r, box ->> 3 AS b FROM chips WHERE scene_id NOT NULL)
    SELECT boxes.id AS chip_id, detections.id AS detection_id, strength FROM boxes CROSS JOIN detections USING (scene_id)
    WHERE centre_x BETWEEN l AND r AND centre_y BETWEEN t AND b
      AND (l + r) / 2.0 BETWEEN x0 AND x1 AND (t + b) / 2.0 BETWEEN y0 AND y1;
  CREATE INDEX temp.covers_by_chip ON covers (chip_id);

  INSERT INTO targets (id, removed, decision, class_id, confirmed, claims, given_role, settled_role, chosen_role, hash,
    origin, source, import_id, scene_id, scene_key, box, first_box, strength, geometry, origins, touched)
  SELECT id, removed, iif(class_id IS NULL, coalesce(mark, 'open'), 'labelled'), class_id, confirmed,
    (SELECT nullif(json_group_array(json_object('classId', class_id, 'source', source)), '[]')
     FROM label_claims WHERE chip_id = chips.id),
    iif(role_origin = 'user', role, NULL), iif(role_origin = 'settled', role, NULL), iif(role_origin = 'free', role, NULL),
    hash,
    CASE WHEN import_id NOT NULL OR scene_key IS NULL THEN 'imported'
      WHEN id IN (SELECT chip_id FROM covers) THEN 'detected' ELSE 'drawn' END,
    source, import_id, scene_id, scene_key, box, box, (SELECT max(strength) FROM covers WHERE chip_id = chips.id),
    geometry, (SELECT json_group_object(key, 'given') FROM json_each(geometry)), 1
  FROM chips;

  -- A detection that a chip stands for is hidden, and shows again if the step that made the chip is undone.
  INSERT INTO targets (id, removed, decision, origin, source, scene_id, scene_key, box, first_box, strength, touched)
  SELECT target_id,
    old.id IN (SELECT detection_id FROM covers JOIN chips ON chips.id = chip_id WHERE NOT chips.removed),
    iif(dismissed, 'not-target', 'open'), 'detected', path, scene_id, fingerprint,
    json_array(x0, y0, x1, y1), json_array(x0, y0, x1, y1), strength,
    dismissed OR old.id IN (SELECT detection_id FROM covers UNION SELECT detection_id FROM label_step_detections)
  FROM old_detections AS old JOIN scenes ON scenes.id = scene_id;
`;

/** A table's references are changed by making it anew. Those of other tables to it then hold by name. */
const remade = (table: string, definition: string, rows: string): string => `
  CREATE TABLE remade ${definition};
  INSERT INTO remade ${rows};
  DROP TABLE ${table};
  ALTER TABLE remade RENAME TO ${table};`;

const UNCUT_OF_SCENE = 'SELECT id FROM targets WHERE scene_id = new.id AND hash IS NULL';

const tidying = `
  UPDATE scenes SET annotated = 1 WHERE id IN (SELECT scene_id FROM targets WHERE origin = 'imported' AND NOT removed);
  ${remade('chips', '(id INTEGER PRIMARY KEY, hash TEXT NOT NULL UNIQUE) STRICT', 'SELECT id, hash FROM chips')}
  ${remade(
    'predictions',
    `(version INTEGER REFERENCES versions,
      chip_id INTEGER REFERENCES targets ON DELETE CASCADE,
      best_id INTEGER NOT NULL,
      known REAL NOT NULL,
      confidence REAL NOT NULL,
      second_id INTEGER,
      second_confidence REAL NOT NULL,
      PRIMARY KEY (chip_id, version)) STRICT, WITHOUT ROWID`,
    `SELECT *, NULL, 0 FROM predictions UNION ALL
     SELECT version, target_id, best_id, known, confidence, NULL, 0 FROM old_detections
     WHERE version IN (SELECT id FROM versions WHERE state = 'live')`,
  )}
  ${remade(
    'scatterers',
    `(chip_id INTEGER PRIMARY KEY REFERENCES targets ON DELETE CASCADE,
      extractor INTEGER NOT NULL,
      geometry TEXT NOT NULL,
      found TEXT NOT NULL,
      map BLOB NOT NULL) STRICT`,
    'SELECT * FROM scatterers',
  )}
  ${['old_detections', 'covers', 'detections', 'label_claims', 'label_steps'].map((table) => `DROP TABLE ${table};`).join('')}
  ${['chips', 'classes', 'boxes', 'detections'].map((table) => `DROP TABLE label_step_${table};`).join('')}

  CREATE INDEX targets_by_class ON targets (class_id, role) WHERE NOT removed;
  CREATE INDEX targets_by_hash ON targets (hash, removed);
  CREATE INDEX targets_by_import ON targets (import_id, removed) WHERE import_id NOT NULL;
  CREATE INDEX targets_by_stamp ON targets (scene_id, stamp) WHERE scene_id NOT NULL;
  CREATE INDEX targets_by_place ON targets (scene_id, x, y) WHERE scene_id NOT NULL;
  CREATE INDEX targets_by_first_place ON targets (scene_id, first_x, first_y) WHERE scene_id NOT NULL;
  CREATE INDEX targets_by_scene_key ON targets (scene_key) WHERE scene_id IS NULL AND scene_key NOT NULL;
  CREATE INDEX chips_by_scene ON targets (scene_id) WHERE +hash NOT NULL AND NOT removed;

  -- What was worked out from a target's pixels and geometry goes when they change, by a command or by its undoing.
  CREATE TRIGGER target_reshaped AFTER UPDATE OF box, hash, geometry ON targets
  WHEN new.box != old.box OR new.hash != old.hash OR (new.hash = old.hash AND new.geometry != old.geometry) BEGIN
    DELETE FROM predictions WHERE chip_id = new.id;
    DELETE FROM scatterers WHERE chip_id = new.id;
    UPDATE targets SET reshaped = (SELECT now FROM clock) WHERE id = new.id;
  END;
  CREATE TRIGGER target_uncut AFTER UPDATE OF hash ON targets WHEN new.hash IS NULL BEGIN
    UPDATE targets SET former_hash = old.hash WHERE id = new.id;
  END;
  CREATE TRIGGER scene_reshaped AFTER UPDATE OF options ON scenes WHEN new.options != old.options BEGIN
    DELETE FROM predictions WHERE chip_id IN (${UNCUT_OF_SCENE});
    UPDATE clock SET now = now + 1;
    UPDATE targets SET (stamp, reshaped) = (SELECT now, now FROM clock) WHERE id IN (${UNCUT_OF_SCENE});
  END;
`;

export function targetsFormat2(db: Database.Database): void {
  db.exec(newTables + oldRows);
  carryOverSteps(db);
  db.exec(tidying);
}
