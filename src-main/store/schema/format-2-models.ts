// Models hold opaque records, each with the revision of its method. All that format 1 holds is of revision 1.
import type Database from 'better-sqlite3';
import { learnedFrom } from '../../recognition/model.ts';
import { forbid } from './forbid.ts';

const IMMUTABLE = 'a model version is immutable';

const statements = `
  DROP TRIGGER parts_no_update;
  DROP TRIGGER parts_no_delete;
  DROP TRIGGER versions_no_update;
  DROP TRIGGER version_classes_no_update;

  ALTER TABLE parts RENAME TO learned;
  ALTER TABLE learned RENAME COLUMN recipe TO cache_key;
  ALTER TABLE learned ADD COLUMN revision INTEGER NOT NULL DEFAULT 1;

  ALTER TABLE versions RENAME COLUMN extractor TO shared;
  ALTER TABLE versions ADD COLUMN revision INTEGER NOT NULL DEFAULT 1;
  ALTER TABLE versions ADD COLUMN background TEXT REFERENCES learned;
  ALTER TABLE versions ADD COLUMN joint TEXT REFERENCES learned;
  ALTER TABLE versions ADD COLUMN detector TEXT REFERENCES learned;

  ALTER TABLE version_classes RENAME COLUMN part TO learned;
  -- The order that joint data refers to. Format 1 kept its classes in the order of their ids.
  ALTER TABLE version_classes ADD COLUMN place INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE version_classes ADD COLUMN negatives TEXT REFERENCES learned;
  ALTER TABLE version_classes ADD COLUMN provisional INTEGER NOT NULL DEFAULT 0;

  -- The heads of a version become one CBOR array: the byte 99, their count in two bytes, and then each in turn.
  CREATE TEMP TABLE joints AS
    SELECT version, unhex(printf('99%04X', count(*)) || group_concat(hex(head), '' ORDER BY class_id)) AS data
    FROM version_classes GROUP BY version HAVING count(head) > 0;
  INSERT OR IGNORE INTO learned (hash, chip_hashes, data) SELECT joint_hash(data), '[]', data FROM joints;
  UPDATE versions SET joint = joint_hash(data) FROM joints WHERE version = id;
  DROP TABLE joints;
  ALTER TABLE version_classes DROP COLUMN head;

  ALTER TABLE predictions ADD COLUMN possibly INTEGER NOT NULL DEFAULT 0;
  CREATE INDEX negative_examples ON targets (hash) WHERE decision = 'not-target' OR not_class_ids NOT NULL;

  -- A cache of what scorers have worked out about test chips.
  CREATE TABLE evidence (
    hash TEXT PRIMARY KEY REFERENCES chips (hash) ON DELETE CASCADE,
    data BLOB NOT NULL -- CBOR
  ) STRICT;

  ${forbid('versions', 'UPDATE OF id, parent, method, revision, settings, threshold, shared, background, joint, detector, created_at, learn_seconds, imported_from', IMMUTABLE)}
  ${forbid('version_classes', 'UPDATE', IMMUTABLE)}
  ${['UPDATE', 'DELETE'].map((change) => forbid('learned', change, IMMUTABLE)).join('\n')}
`;

export function modelsFormat2(db: Database.Database): void {
  db.function(
    'joint_hash',
    (data) => learnedFrom(data as Buffer, { revision: 1, chipHashes: [], cacheKey: null }).hash,
  );
  db.exec(statements);
}
