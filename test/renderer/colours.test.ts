import { cross, lab, rgb } from 'd3';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CLASS_COLOURS } from '../../src-preload/shared/constants.ts';

const css = readFileSync(new URL('../../src-renderer/styles/tokens.css', import.meta.url), 'utf8');

/** Machado, Oliveira and Fernandes's matrices for full deficiency, on linear RGB. */
const VISIONS = {
  usual: [1, 0, 0, 0, 1, 0, 0, 0, 1],
  protanopia: [0.152286, 1.052583, -0.204868, 0.114503, 0.786281, 0.099216, -0.003882, -0.048116, 1.051998],
  deuteranopia: [0.367322, 0.860646, -0.227968, 0.280085, 0.672501, 0.047413, -0.01182, 0.04294, 0.968881],
  tritanopia: [1.255528, -0.076749, -0.178779, -0.078411, 0.930809, 0.147602, 0.004733, 0.691367, 0.3039],
};

/** In CIELAB. About 2 can just be seen. */
const LEAST_DIFFERENCE = 15;

function seen(token: string, theme: string, vision: string) {
  const colours = new RegExp(`--${token}: (.*);`).exec(css)![1].match(/#\w{6}/g)!;
  const { r, g, b } = rgb(colours.at(theme === 'light' ? 0 : -1)!);
  const linear = [r, g, b].map((value) => (value / 255) ** 2.2);
  const [red, green, blue] = [0, 3, 6].map((row) => {
    const mixed = linear.reduce((sum, value, column) => sum + value * VISIONS[vision][row + column], 0);
    return 255 * Math.min(Math.max(mixed, 0), 1) ** (1 / 2.2);
  });
  return lab(rgb(red, green, blue));
}

test.each(cross(['dark', 'light'], Object.keys(VISIONS)))(
  'the %s theme keeps its colours apart with %s vision',
  (theme, vision) => {
    const classes = CLASS_COLOURS.map((_, index) => `class-${index}`);
    const pairs = [['good', 'bad'], ['accent', 'bad'], ...cross(classes, classes).filter(([a, b]) => a < b)];
    const alike = pairs.filter((pair) => {
      const [a, b] = pair.map((token) => seen(token, theme, vision));
      return Math.hypot(a.l - b.l, a.a - b.a, a.b - b.b) < LEAST_DIFFERENCE;
    });
    expect(alike).toEqual([]);
  },
);
