import { forbid } from './forbid.ts';

export const format1 = `
  CREATE TABLE classes (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    colour INTEGER NOT NULL,
    retired INTEGER NOT NULL DEFAULT 0,
    merged_into INTEGER REFERENCES classes
  ) STRICT;

  CREATE TABLE scenes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path TEXT NOT NULL,
    fingerprint TEXT NOT NULL UNIQUE,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    options TEXT NOT NULL, -- JSON: what the user said of its geometry and band
    search TEXT NOT NULL DEFAULT 'null', -- JSON: the detector's last run
    stamp INTEGER NOT NULL DEFAULT 0 -- grows with every change to its detections
  ) STRICT;

  CREATE TABLE detections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    scene_id INTEGER NOT NULL REFERENCES scenes ON DELETE CASCADE,
    x0 REAL NOT NULL,
    y0 REAL NOT NULL,
    x1 REAL NOT NULL,
    y1 REAL NOT NULL,
    centre_x REAL AS ((x0 + x1) / 2) STORED,
    centre_y REAL AS ((y0 + y1) / 2) STORED,
    strength REAL NOT NULL,
    dismissed INTEGER NOT NULL DEFAULT 0,
    version INTEGER REFERENCES versions, -- the model that gave the answer in the next three columns
    best_id INTEGER,
    known REAL,
    confidence REAL,
    stamp INTEGER NOT NULL -- its scene's, when it last changed
  ) STRICT;
  CREATE INDEX detections_by_place ON detections (scene_id, centre_x, centre_y);
  CREATE INDEX detections_by_stamp ON detections (scene_id, stamp, version);

  CREATE TABLE chips (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    hash TEXT NOT NULL UNIQUE,
    source TEXT NOT NULL,
    scene_id INTEGER REFERENCES scenes ON DELETE SET NULL,
    scene_key TEXT, -- shared by the chips of one scene, which are set aside for testing together
    box TEXT NOT NULL, -- JSON
    geometry TEXT NOT NULL, -- JSON
    import_id INTEGER,
    class_id INTEGER REFERENCES classes,
    role TEXT CHECK (role IN ('train', 'test')),
    -- A role that the app chose is free to change until an update has used it.
    role_origin TEXT NOT NULL DEFAULT 'free' CHECK (role_origin IN ('user', 'free', 'settled')),
    mark TEXT CHECK (mark IS NULL OR (mark IN ('unsure', 'not-target') AND class_id IS NULL)),
    confirmed INTEGER NOT NULL DEFAULT 0, -- a person stands by its label, whatever speaks against it
    removed INTEGER NOT NULL DEFAULT 0 CHECK (NOT removed OR class_id IS NULL) -- hidden, and kept for undo
  ) STRICT;
  CREATE INDEX chips_by_class ON chips (class_id, role, role_origin);
  CREATE INDEX chips_by_scene ON chips (scene_id);
  CREATE INDEX chips_by_scene_key ON chips (scene_key) WHERE scene_id IS NULL;

  -- Apart from the chips, so that listing those reads no pixels.
  CREATE TABLE chip_pixels (
    chip_id INTEGER PRIMARY KEY REFERENCES chips ON DELETE CASCADE,
    data BLOB NOT NULL -- CBOR
  ) STRICT;

  -- Another label under which a chip's very pixels were imported.
  CREATE TABLE label_claims (
    chip_id INTEGER REFERENCES chips ON DELETE CASCADE,
    class_id INTEGER REFERENCES classes,
    source TEXT NOT NULL,
    PRIMARY KEY (chip_id, class_id)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE label_steps (
    id INTEGER PRIMARY KEY,
    text TEXT NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  -- The state that a chip does not have now. Undo and redo both swap it with the chip's.
  CREATE TABLE label_step_chips (
    step_id INTEGER REFERENCES label_steps ON DELETE CASCADE,
    chip_id INTEGER REFERENCES chips ON DELETE CASCADE,
    class_id INTEGER REFERENCES classes,
    role TEXT,
    role_origin TEXT NOT NULL,
    mark TEXT,
    confirmed INTEGER NOT NULL,
    removed INTEGER NOT NULL,
    PRIMARY KEY (step_id, chip_id)
  ) STRICT, WITHOUT ROWID;
  -- Likewise, the state that a class does not have now.
  CREATE TABLE label_step_classes (
    step_id INTEGER REFERENCES label_steps ON DELETE CASCADE,
    class_id INTEGER REFERENCES classes,
    name TEXT NOT NULL,
    colour INTEGER NOT NULL,
    retired INTEGER NOT NULL,
    merged_into INTEGER REFERENCES classes,
    PRIMARY KEY (step_id, class_id)
  ) STRICT, WITHOUT ROWID;
  -- Likewise, the box that a chip does not have now.
  CREATE TABLE label_step_boxes (
    step_id INTEGER REFERENCES label_steps ON DELETE CASCADE,
    chip_id INTEGER REFERENCES chips ON DELETE CASCADE,
    box TEXT NOT NULL, -- JSON
    PRIMARY KEY (step_id, chip_id)
  ) STRICT, WITHOUT ROWID;
  -- The detections that a step dismissed or restored. Their ids are never used again, so one may be gone.
  CREATE TABLE label_step_detections (
    step_id INTEGER REFERENCES label_steps ON DELETE CASCADE,
    detection_id INTEGER,
    PRIMARY KEY (step_id, detection_id)
  ) STRICT, WITHOUT ROWID;

  -- What was learned about one class, or an extractor. Versions share the parts that did not change.
  CREATE TABLE parts (
    hash TEXT PRIMARY KEY,
    recipe TEXT, -- a digest of all that it was learned from; null if it came in a model file
    base TEXT REFERENCES parts, -- the part from a model file that it grew from
    chip_hashes TEXT NOT NULL, -- JSON
    data BLOB NOT NULL -- CBOR
  ) STRICT;

  CREATE TABLE versions (
    id INTEGER PRIMARY KEY,
    state TEXT NOT NULL CHECK (state IN ('candidate', 'live', 'rejected', 'retired')),
    replaced INTEGER REFERENCES versions, -- the version that was live when this one was approved
    parent INTEGER REFERENCES versions, -- the version that was live when this one was made
    method TEXT NOT NULL,
    settings TEXT NOT NULL, -- JSON
    threshold REAL NOT NULL,
    extractor TEXT REFERENCES parts, -- the network that its classes share, for a method that has one
    created_at TEXT NOT NULL,
    learn_seconds REAL NOT NULL,
    imported_from TEXT
  ) STRICT;
  CREATE UNIQUE INDEX one_live_version ON versions (state) WHERE state = 'live';

  CREATE TABLE version_classes (
    version INTEGER REFERENCES versions,
    class_id INTEGER REFERENCES classes,
    part TEXT NOT NULL REFERENCES parts,
    head BLOB, -- CBOR: its weights in a classifier over this version's classes, for a method that has one
    PRIMARY KEY (version, class_id)
  ) STRICT, WITHOUT ROWID;

  -- A cache, kept only for the live model and candidates.
  CREATE TABLE predictions (
    version INTEGER REFERENCES versions,
    chip_id INTEGER REFERENCES chips ON DELETE CASCADE,
    best_id INTEGER NOT NULL,
    known REAL NOT NULL,
    confidence REAL NOT NULL,
    PRIMARY KEY (version, chip_id)
  ) STRICT, WITHOUT ROWID;

  -- A cache of what scatters in each chip.
  CREATE TABLE scatterers (
    chip_id INTEGER PRIMARY KEY REFERENCES chips ON DELETE CASCADE,
    extractor INTEGER NOT NULL,
    geometry TEXT NOT NULL, -- JSON: the chip's, when it was fitted
    found TEXT NOT NULL, -- JSON
    map BLOB NOT NULL
  ) STRICT;

  -- One row in a project of simulated imagery, and none in any other.
  CREATE TABLE demo (
    scene_id INTEGER REFERENCES scenes ON DELETE SET NULL,
    later_scene_id INTEGER REFERENCES scenes ON DELETE SET NULL,
    first_version INTEGER NOT NULL REFERENCES versions,
    new_type TEXT NOT NULL
  ) STRICT;

  CREATE TABLE evaluations (
    id INTEGER PRIMARY KEY,
    version INTEGER NOT NULL REFERENCES versions,
    test_set TEXT NOT NULL, -- a digest of the chips and labels that it was measured on
    created_at TEXT NOT NULL
  ) STRICT;
  CREATE INDEX evaluations_by_version ON evaluations (version);

  CREATE TABLE evaluation_results (
    evaluation_id INTEGER REFERENCES evaluations,
    chip_id INTEGER NOT NULL,
    truth_id INTEGER NOT NULL,
    best_id INTEGER NOT NULL,
    known REAL NOT NULL,
    confidence REAL NOT NULL,
    cross_validated INTEGER NOT NULL,
    PRIMARY KEY (evaluation_id, chip_id)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE history (
    id INTEGER PRIMARY KEY,
    at TEXT NOT NULL,
    by TEXT NOT NULL,
    action TEXT NOT NULL,
    version INTEGER REFERENCES versions,
    text TEXT NOT NULL,
    reason TEXT NOT NULL
  ) STRICT;
  CREATE INDEX history_by_version ON history (version);

  ${forbid('versions', 'UPDATE OF id, parent, method, settings, threshold, extractor, created_at, learn_seconds, imported_from', 'a model version is immutable')}
  ${['versions', 'version_classes', 'parts'].map((table) => forbid(table, 'DELETE', 'a model version is immutable')).join('\n')}
  ${['version_classes', 'parts'].map((table) => forbid(table, 'UPDATE', 'a model version is immutable')).join('\n')}
  ${['UPDATE', 'DELETE'].map((change) => forbid('history', change, 'history is append-only')).join('\n')}
`;
