// Models hold opaque records, each with the revision of its method. All that format 1 holds is of revision 1.
import { forbid } from './forbid.ts';

const IMMUTABLE = 'a model version is immutable';

export const modelsFormat2 = `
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

  ALTER TABLE version_classes RENAME COLUMN part TO learned;
  -- The order that joint data refers to. Format 1 kept its classes in the order of their ids.
  ALTER TABLE version_classes ADD COLUMN place INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE version_classes ADD COLUMN negatives TEXT REFERENCES learned;
  ALTER TABLE version_classes ADD COLUMN provisional INTEGER NOT NULL DEFAULT 0;

  -- The heads of a version become one CBOR array: the byte 99, their count in two bytes, and then each in turn.
  UPDATE versions SET joint = lower(hex(randomblob(16)))
  WHERE id IN (SELECT version FROM version_classes WHERE head IS NOT NULL);
  INSERT INTO learned (hash, chip_hashes, data)
  SELECT joint, '[]', unhex(printf('99%04X', count(*)) || group_concat(hex(head), '' ORDER BY class_id))
  FROM versions JOIN version_classes ON version = id WHERE joint IS NOT NULL GROUP BY id;
  ALTER TABLE version_classes DROP COLUMN head;

  ALTER TABLE predictions ADD COLUMN possibly INTEGER NOT NULL DEFAULT 0;
  CREATE INDEX negative_examples ON targets (hash) WHERE decision = 'not-target' OR not_class_ids NOT NULL;

  -- A cache of what scorers have worked out about test chips.
  CREATE TABLE evidence (
    hash TEXT PRIMARY KEY REFERENCES chips (hash) ON DELETE CASCADE,
    data BLOB NOT NULL -- CBOR
  ) STRICT;

  ${forbid('versions', 'UPDATE OF id, parent, method, revision, settings, threshold, shared, background, joint, created_at, learn_seconds, imported_from', IMMUTABLE)}
  ${forbid('version_classes', 'UPDATE', IMMUTABLE)}
  ${['UPDATE', 'DELETE'].map((change) => forbid('learned', change, IMMUTABLE)).join('\n')}
`;
