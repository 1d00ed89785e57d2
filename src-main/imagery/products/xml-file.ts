import { Element } from '../formats/xml.ts';
import { type Files, parsed } from './files.ts';

/** A header's root element. The parser would take one that is cut short for one with fields left out. */
export const xmlAt = (files: Files, path: string, root: string): Promise<Element> =>
  parsed(files, path, (text) => {
    if (!text.includes(`</${root}>`)) throw new Error(`it is truncated, or holds no <${root}>`);
    return Element.parse(text).first(root);
  });
