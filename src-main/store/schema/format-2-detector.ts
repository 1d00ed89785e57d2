export const detectorFormat2 = `
  ALTER TABLE demo ADD COLUMN farm_scene_id INTEGER REFERENCES scenes;

  -- What a detector found in scenes that it had not learned from. Versions that share a detector share these.
  CREATE TABLE detector_evaluations (
    id INTEGER PRIMARY KEY,
    detector TEXT NOT NULL, -- the hash of its record, or 'cfar'
    test_set TEXT NOT NULL, -- a digest of the scenes and their boxes
    figures TEXT NOT NULL, -- JSON
    UNIQUE (detector, test_set) ON CONFLICT REPLACE
  ) STRICT;
`;
