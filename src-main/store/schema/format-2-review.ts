/** The groups of chips that show one object or one look, and what an evaluation keeps of them. */
export const reviewFormat2 = `
  -- Stored pixels get their row soon after they arrive.
  CREATE TABLE chip_groups (
    id INTEGER PRIMARY KEY,
    hash TEXT NOT NULL UNIQUE REFERENCES chips (hash) ON DELETE CASCADE,
    matched INTEGER NOT NULL DEFAULT 0, -- it has been compared with the chips before it
    look_key TEXT, -- shared by the cuts and renderings of the same pixels; null for a chip that is alone
    group_key TEXT, -- likewise, for all chips of one object
    search_key BLOB NOT NULL,
    spot TEXT -- JSON: where the object lies, in its image or on the ground
  ) STRICT;
  CREATE INDEX chip_groups_by_key ON chip_groups (group_key) WHERE group_key IS NOT NULL;
  CREATE INDEX chip_groups_unmatched ON chip_groups (id) WHERE NOT matched;

  -- Apart from the groups, so that listing those is quick.
  CREATE TABLE chip_textures (
    id INTEGER PRIMARY KEY REFERENCES chip_groups ON DELETE CASCADE,
    texture BLOB NOT NULL
  ) STRICT;

  ALTER TABLE evaluation_results ADD COLUMN group_key TEXT; -- null where no other test chip is of its group
  ALTER TABLE evaluation_results ADD COLUMN leaks INTEGER NOT NULL DEFAULT 0; -- the version learned from its group
  ALTER TABLE evaluation_results ADD COLUMN validation INTEGER NOT NULL DEFAULT 0; -- thresholds are chosen on it
  ALTER TABLE evaluation_results ADD COLUMN known_without REAL; -- by the version without its class, where sampled
  ALTER TABLE evaluations ADD COLUMN measured_on TEXT; -- JSON: what the chips that it was measured on were like
`;
