import { cross, range } from 'd3-array';
import { randomLcg, randomUniform } from 'd3-random';
import { expect, test } from 'vitest';
import { register } from '../../src-main/change/register.ts';
import { distanceM } from '../../src-main/imagery/geolocation/bearings.ts';
import { gridAbout, locateByTies, timeAndPlaceOf } from '../../src-main/imagery/geolocation/placement.ts';

const spot = (at, classId = null) => ({ at, lengthM: 7, classId });
const near = (point) => point.map((value) => expect.closeTo(value, -0.3));

test('scattered objects give the offset, though a third have left and others have come', () => {
  for (const seed of range(20)) {
    const uniform = randomUniform.source(randomLcg(Math.sqrt(seed + 0.3) % 1));
    const [offset, anywhere] = [range(2).map(uniform(-14, 14)), () => range(2).map(uniform(0, 400))];
    const before = range(30).map(anywhere);
    const stayed = before.slice(10).map((at) => at.map((value, axis) => value + offset[axis] + uniform(-1, 1)()));
    const after = [...stayed, ...range(10).map(anywhere)];
    const found = register(
      before.map((at) => spot(at)),
      after.map((at) => spot(at)),
      0.3,
    );
    expect(found).toMatchObject({ offset: near(offset), by: 'targets', doubtful: false });
  }
});

test('a row that fits better one place along is put right by its classes, and has a rival without them', () => {
  // The first of ten has left, and one has come at the far end. The passes are 6 m apart.
  const row = (from, offset, classOf) =>
    range(from, from + 10).map((place) => spot([9 * place + offset, 0], classOf(place)));
  const [named, unnamed] = [(place) => place % 3, () => null];
  expect(register(row(0, 0, named), row(1, -6, named), 0.3).offset).toEqual(near([-6, 0]));
  expect(register(row(0, 0, unnamed), row(1, -6, unnamed), 0.3).rivals).toContainEqual(near([-6, 0]));
});

test('passes that share no object are mostly left where they say they are, and always doubted', () => {
  const uniform = randomUniform.source(randomLcg(0.7))(0, 300);
  const anyPass = () => range(40).map(() => spot([uniform(), uniform()]));
  const found = range(20).map(() => register(anyPass(), anyPass(), 0.3));
  expect(found.filter(({ by, offset }) => by === 'nothing' && Math.hypot(...offset) === 0).length).toBeGreaterThan(14);
  expect(found.every(({ doubtful }) => doubtful)).toBe(true);
  expect(register([], [], 0.3)).toMatchObject({ by: 'nothing', doubtful: false });
});

test('a bent scene across the date line is kept to a tenth of a pixel, and its grid goes both ways', () => {
  const size = { width: 20_000, height: 10_000 };
  const locate = (x, y) => ({
    lon: ((179.9 + x / 1e5 + (y / 1e5) ** 2 + 180) % 360) - 180,
    lat: 60 - y / 2e5 + (x / 1e6) ** 2,
  });
  const { ties } = timeAndPlaceOf({ info: { ...size, geometry: {} }, locate }).placement;
  const [kept, grid] = [locateByTies(ties, size), gridAbout(locate(0, 0), ties, size)];
  for (const [x, y] of cross(range(7, 20_000, 3_331), range(3, 10_000, 1_777))) {
    expect(distanceM(kept(x, y), locate(x, y))).toBeLessThan(0.06);
    expect(Math.hypot(...grid.toGround([x, y]))).toBeCloseTo(distanceM(locate(0, 0), locate(x, y)), 0);
    expect(grid.toPixel(grid.toGround([x, y]))).toEqual([expect.closeTo(x, 2), expect.closeTo(y, 2)]);
  }
});
