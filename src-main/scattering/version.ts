/** Raised whenever the same chip would give other centres, so that those in a project's cache are made again. */
export const EXTRACTOR_VERSION = 1;
