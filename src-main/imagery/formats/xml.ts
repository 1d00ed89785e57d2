import { XMLParser } from 'fast-xml-parser';
import type { Vector } from '../geolocation/earth.ts';

type Node = Partial<Record<string, Node[] | string>>;

/** Takes one or two variables, and gives the value or its derivative in the first. */
export interface Polynomial {
  at(x: number, y?: number): number;
  slopeAt(x: number): number;
}

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: '@',
  removeNSPrefix: true,
  alwaysCreateTextNode: true,
  parseTagValue: false,
  isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
});

/** An element, read by paths such as `Grid/Row/SS`. A missing number is NaN. */
export class Element {
  readonly #node: Node;

  constructor(node: Node) {
    this.#node = node;
  }

  static parse(xml: string): Element {
    return new Element(parser.parse(xml) as Node);
  }

  #nodes(path: string): Node[] {
    return path.split('/').reduce((nodes, name) => (nodes.at(0)?.[name] as Node[] | undefined) ?? [], [this.#node]);
  }

  all(path: string): Element[] {
    return this.#nodes(path).map((node) => new Element(node));
  }

  /** An element that is missing reads as an empty one. */
  first(path: string): Element {
    return new Element(this.#nodes(path).at(0) ?? {});
  }

  text(path?: string): string | undefined {
    return (path ? this.#nodes(path).at(0) : this.#node)?.['#text'] as string | undefined;
  }

  number(path?: string): number {
    return parseFloat(this.text(path) ?? '');
  }

  attribute(name: string): string | undefined {
    return this.#node[`@${name}`] as string | undefined;
  }

  numericAttribute(name: string): number {
    return Number(this.attribute(name) ?? 0);
  }

  /** From the elements with these three names. */
  vectorOf(x: string, y: string, z: string): Vector {
    return [this.number(x), this.number(y), this.number(z)];
  }

  vector(path: string): Vector {
    return this.vectorOf(`${path}/X`, `${path}/Y`, `${path}/Z`);
  }

  polynomial(path: string): Polynomial {
    const terms = this.all(`${path}/Coef`).map((term) => [
      term.number(),
      term.numericAttribute('exponent1'),
      term.numericAttribute('exponent2'),
    ]);
    const zero = terms.length > 0 ? 0 : NaN;
    return {
      at: (x, y = 0) => terms.reduce((total, [c, i, j]) => total + c * x ** i * y ** j, zero),
      slopeAt: (x) => terms.reduce((total, [c, i]) => total + (i && c * i * x ** (i - 1)), zero),
    };
  }
}
