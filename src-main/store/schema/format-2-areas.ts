export const areasFormat2 = `
  CREATE TABLE areas (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL CHECK (kind IN ('search', 'leave-out', 'reviewed')),
    name TEXT NOT NULL,
    scene_id INTEGER REFERENCES scenes,
    site_id INTEGER REFERENCES sites, -- with neither, it holds for every scene
    removed INTEGER NOT NULL,
    ground TEXT -- JSON: the pixels that a reviewed area vouches for
  ) STRICT;
  CREATE INDEX areas_by_scene ON areas (scene_id);

  CREATE TABLE area_shapes (id INTEGER PRIMARY KEY REFERENCES areas, shape BLOB NOT NULL) STRICT; -- with a checksum
`;
