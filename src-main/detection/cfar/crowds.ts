// Targets that stand so close together that their hits form one cluster.
import { greatest, least, max, sum } from 'd3-array';
import { axesOf, distanceFrom, ellipseOf, type Ellipse } from '../ellipse.ts';
import { linkedGroups } from './groups.ts';
import { HIT_SPREADS, type Hit } from './hits.ts';

/** A body is a run of touching hits, with at least so many cells, and this share of the largest one's. */
const BODY = { minCells: 35, minShare: 0.15 };

/** One target may well come in two pieces, and a long ship or a quay in several that lie end to end. */
const MIN_BODIES = { anyhow: 3, endToEnd: 8 };

/** The mean cosine of twice the angle between the bodies and their line. */
const MIN_ALIGNMENT = 0.6;

/** A town is a litter of small returns, with a few larger ones among them. */
const MIN_SHARE_IN_BODIES = 0.85;

/** Bodies are looked for above each of these multiples of the threshold for a hit, since faint returns bridge narrow gaps. */
const LEVELS = [0, 1.3, 1.7, 2.3];

const ellipseAbout = (hits: Hit[]): Ellipse => ellipseOf(hits.map(({ x, y }) => [x, y]));

/** Whether they are drawn out, on the whole, along the line that they make. */
function lieEndToEnd(bodies: Hit[][]): boolean {
  const { angleRad } = axesOf(ellipseAbout(bodies.flat()));
  const along = sum(bodies, (body) => body.length * Math.cos(2 * (axesOf(ellipseAbout(body)).angleRad - angleRad)));
  return along > MIN_ALIGNMENT * sum(bodies, ({ length }) => length);
}

function crowdAbove(cluster: Hit[], level: number): Hit[][] {
  const runs = linkedGroups(
    cluster.filter(({ excess, spread }) => excess > level * HIT_SPREADS * spread),
    1,
  );
  const minCells = Math.max(BODY.minCells, BODY.minShare * (max(runs, ({ length }) => length) ?? 0));
  const bodies = runs.filter(({ length }) => length >= minCells);
  const [inBodies, inAll] = [bodies, runs].map((some) => sum(some, ({ length }) => length));
  if (bodies.length < MIN_BODIES.anyhow || inBodies < MIN_SHARE_IN_BODIES * inAll) return [];
  return bodies.length < MIN_BODIES.endToEnd && lieEndToEnd(bodies) ? [] : bodies;
}

/** Shares a cluster's hits out among its bodies, if it is a crowd of them. The hits stay in their order. */
export function membersOf(cluster: Hit[]): Hit[][] {
  if (cluster.length < MIN_BODIES.anyhow * BODY.minCells || cluster[0].onBlack) return [cluster];
  const bodies = greatest(
    LEVELS.map((level) => crowdAbove(cluster, level)),
    ({ length }) => length,
  )!;
  if (bodies.length === 0) return [cluster];
  const members = bodies.map((body) => {
    const { xx, yy, ...rest } = ellipseAbout(body);
    return { ellipse: { ...rest, xx: xx + 1, yy: yy + 1 }, hits: [] as Hit[] };
  });
  for (const hit of cluster) least(members, ({ ellipse }) => distanceFrom(ellipse, hit.x, hit.y))!.hits.push(hit);
  return members.map(({ hits }) => hits);
}
