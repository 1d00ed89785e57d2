// An ESLint rule. The plugins' own passes over imports of types, and parses every file a second time.
import { readFileSync, statSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import ts from 'typescript';

/** @type {Map<string, { changed: number, imports: string[] }>} */
const scanned = new Map();

/** @param {string} file */
function importsOf(file) {
  const changed = statSync(file, { throwIfNoEntry: false })?.mtimeMs;
  if (changed === undefined) return [];
  if (scanned.get(file)?.changed !== changed) {
    const names = ts.preProcessFile(readFileSync(file, 'utf8')).importedFiles.map(({ fileName }) => fileName);
    const imports = names.filter((name) => name.startsWith('.')).map((name) => resolve(dirname(file), name));
    scanned.set(file, { changed, imports });
  }
  return scanned.get(file)?.imports ?? [];
}

/** @type {(from: string, to: string, seen: Set<string>) => string[] | undefined} */
function routeBetween(from, to, seen) {
  if (from === to) return [to];
  if (seen.has(from)) return undefined;
  seen.add(from);
  for (const next of importsOf(from)) {
    const rest = routeBetween(next, to, seen);
    if (rest) return [from, ...rest];
  }
  return undefined;
}

const RELATIVE_IMPORTS = '[type=/^(Import|Export)/] > Literal.source[value=/^\\./]';

/** @type {import('eslint').Rule.RuleModule} */
export default {
  create: (context) => {
    const seen = new Set();
    return {
      /** @param {import('estree').Literal} node */
      [RELATIVE_IMPORTS](node) {
        const folder = dirname(context.filename);
        const route = routeBetween(resolve(folder, String(node.value)), context.filename, seen);
        if (!route) return;
        context.report({
          node,
          message: `A circle of imports: ${route.map((file) => relative(folder, file)).join(' → ')}`,
        });
      },
    };
  },
};
