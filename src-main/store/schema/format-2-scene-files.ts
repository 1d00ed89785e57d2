/** What shows that a scene's file has been edited where its fingerprint does not look. */
export const sceneFilesFormat2 = `
  ALTER TABLE scenes ADD COLUMN checksum TEXT; -- of all its bytes; null until they have been read
  ALTER TABLE scenes ADD COLUMN file_state TEXT; -- its files' sizes and times, when they were last known to be the scene
`;
