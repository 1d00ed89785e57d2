import { strToU8, zipSync } from 'fflate';

/** A worker task. `contents` are the elements of the document, as XML, and `files` its pictures, by their paths. */
export function packKmz({ contents, files }: { contents: string[]; files: Record<string, Uint8Array> }): Uint8Array {
  const kml = `<kml xmlns="http://www.opengis.net/kml/2.2"><Document>${contents.join('')}</Document></kml>`;
  const text = strToU8(`<?xml version="1.0" encoding="UTF-8"?>${kml}`);
  return zipSync({ 'doc.kml': [text, { level: 1 }], ...files }, { level: 0 });
}
