// Accuracy against step, as SVG: a solid line for each result, and a dashed one for what was published.
import { extent, nice, ticks } from 'd3-array';
import { html } from 'hono/html';
import type { Markup } from '../../page.ts';
import type { ExperimentResult } from './results.ts';

const PLOT = { left: 56, right: 560, top: 12, bottom: 280 };
const LEGEND = { left: 590, width: 300, pitch: 22 };
const AXIS_HEIGHT = 44;
const TICK_COUNT = 5;

/** Okabe and Ito's colours, which colour-blind readers can tell apart, with grey in place of yellow. */
const COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#000000', '#808080'];

interface Curve {
  label: string;
  colour: string;
  isPublished?: boolean;
  points: { step: number; value: number; spread: number }[];
}

function curvesOf({ label, steps }: ExperimentResult, index: number): Curve[] {
  const colour = COLOURS[index % COLOURS.length];
  const measured = steps.flatMap(({ mean, spread }, step) =>
    mean === null ? [] : { step, value: mean, spread: spread ?? 0 },
  );
  const published = steps.flatMap(({ paper }, step) => (paper === undefined ? [] : { step, value: paper, spread: 0 }));
  const curves = [
    { label, colour, points: measured },
    { label: 'in the paper', colour, isPublished: true, points: published },
  ];
  return curves.filter(({ points }) => points.length > 0);
}

/** Nothing for a protocol that has no steps. Bars span one standard deviation each way. */
export function chartOf(results: ExperimentResult[]): Markup | undefined {
  const curves = results.flatMap(curvesOf);
  if (curves.length === 0) return undefined;
  const { steps } = results[0];
  const ends = curves.flatMap(({ points }) => points.flatMap(({ value, spread }) => [value - spread, value + spread]));
  const [least, most] = extent(ends) as [number, number];
  const [low, high] = nice(Math.max(Math.min(least, most - 1), 0), Math.max(Math.min(most, 100), 1), TICK_COUNT);
  const x = (step: number): number => PLOT.left + ((PLOT.right - PLOT.left) * (step + 0.5)) / steps.length;
  const y = (value: number): number => PLOT.bottom - ((PLOT.bottom - PLOT.top) * (value - low)) / (high - low);

  const levels = ticks(low, high, TICK_COUNT).map(
    (value) =>
      html`<path d="M${PLOT.left} ${y(value)}H${PLOT.right}" stroke="#dde2e9" />
        <text x="${PLOT.left - 8}" y="${y(value) + 4}" text-anchor="end">${value}%</text>`,
  );
  const names = steps.map(
    ({ name }, step) =>
      html`<text x="${x(step)}" y="${PLOT.bottom + 18}" text-anchor="middle"
        ><title>${name}</title>${step || 'base'}</text
      >`,
  );
  const lines = curves.map(({ label, colour, isPublished, points }, place) => {
    const keyY = PLOT.top + place * LEGEND.pitch;
    const line = points.map(({ step, value }) => `${x(step)} ${y(value)}`).join('L');
    const marks = points.map(
      ({ step, value, spread }) =>
        html`<path d="M${x(step)} ${y(Math.max(value - spread, low))}V${y(Math.min(value + spread, high))}" />
          <circle cx="${x(step)}" cy="${y(value)}" r="3" fill="${isPublished ? 'white' : colour}">
            <title>${label}, ${steps[step].name}: ${value.toFixed(2)}%</title>
          </circle>`,
    );
    return html`<g stroke="${colour}" stroke-width="1.5">
        <path d="M${line}M${LEGEND.left} ${keyY}h24" fill="none" stroke-dasharray="${isPublished ? '5 4' : 'none'}" />
        ${marks}
      </g>
      <text x="${LEGEND.left + 32}" y="${keyY + 4}">${label}</text>`;
  });
  const [width, height] = [LEGEND.left + LEGEND.width, PLOT.bottom + AXIS_HEIGHT];
  return html`<svg
    role="img"
    aria-label="Accuracy after each step"
    width="${width}"
    height="${height}"
    font-size="12"
    fill="#505b6b"
  >
    ${levels}${names}${lines}
    <text x="${(PLOT.left + PLOT.right) / 2}" y="${height - 6}" text-anchor="middle">
      Accuracy over all classes so far, after each step
    </text>
  </svg>`;
}
