import sax from 'sax';
import { UserError } from '../../errors.ts';

export interface XmlNode {
  /** In lower case, without its namespace. */
  tag: string;
  line: number;
  attributes: Partial<Record<string, string>>;
  text: string;
  children: XmlNode[];
}

/** Hands over each record as it closes, and then lets it go: a merged file may describe a million objects. */
export function forEachRecord(text: string, isRecord: (node: XmlNode) => boolean, take: (node: XmlNode) => void): void {
  const open: XmlNode[] = [{ tag: '', line: 0, attributes: {}, text: '', children: [] }];
  const parser = sax.parser(true);
  parser.onopentag = ({ name, attributes }) => {
    open.push({
      tag: name.replace(/^.*:/, '').toLowerCase(),
      line: parser.line + 1,
      attributes,
      text: '',
      children: [],
    });
  };
  parser.ontext = parser.oncdata = (piece) => (open[open.length - 1].text += piece);
  parser.onclosetag = () => {
    const node = open.pop()!;
    if (isRecord(node)) take(node);
    else open[open.length - 1].children.push(node);
  };
  const broken = (cause: string): UserError => new UserError(`line ${parser.line + 1}: the XML is broken: ${cause}`);
  // Merged files are often just joined end to end, so all get one root, and what lies between their own is let pass.
  const isInside = (): boolean => open.length > 2;
  parser.onerror = ({ message }) => {
    if (isInside()) throw broken(message.split('\n')[0]);
    parser.resume();
  };
  parser.write('<file>').write(text);
  if (isInside()) throw broken('it ends too soon');
}
