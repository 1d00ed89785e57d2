// A wide-swath SLC is stored as bursts that overlap, in swaths that overlap. All lie on one grid of azimuth and range
// time, so they join into one image with no resampling, in which each target appears once.
import { max, mean, min } from 'd3-array';
import { onTiePoints } from '../formats/georeference.ts';
import { checkSize } from '../formats/limits.ts';
import { mosaicReader, type Piece } from '../formats/mosaic.ts';
import { described, type StoredImage } from '../formats/stored-image.ts';
import type { Element } from '../formats/xml.ts';
import type { TiePoint } from '../geolocation/tie-points.ts';

export interface Swath {
  image: StoredImage;
  annotation: Element;
}

interface Point {
  x: number;
  y: number;
}

const INFORMATION = 'imageAnnotation/imageInformation';
const BURSTS = 'swathTiming/burstList/burst';

/** Lines are two milliseconds apart, and `Date` keeps only whole ones. */
const secondsOf = (time = ''): number => Date.parse(`${time.slice(0, 19)}Z`) / 1000 + Number(`0${time.slice(19)}`);

/** `pixelOf` counts from the centre of the first pixel. */
export function gridPointsOf(annotation: Element, pixelOf: (point: Element) => Point): TiePoint[] {
  return annotation.all('geolocationGrid/geolocationGridPointList/geolocationGridPoint').map((point) => {
    const { x, y } = pixelOf(point);
    return { x: x + 0.5, y: y + 0.5, lon: point.number('longitude'), lat: point.number('latitude') };
  });
}

/** The valid part of a burst whose first pixel lies at `corner`. A line that is not valid has the limits -1. */
function pieceOf({ image, annotation }: Swath, burst: Element, index: number, corner: Point): Piece {
  const lineCount = annotation.number('swathTiming/linesPerBurst');
  const limitsOf = (name: string, absent: number): number[] =>
    burst.text(name)?.split(/\s+/).map(Number) ??
    Array.from({ length: Math.min(lineCount, image.height) }, () => absent);
  const [firsts, lasts] = [limitsOf('firstValidSample', 0), limitsOf('lastValidSample', image.width - 1)];
  const isValid = (sample: number): boolean => sample >= 0;
  const [left, right] = [max(firsts) ?? 0, Math.min(min(lasts.filter(isValid)) ?? -1, image.width - 1)];
  const top = Math.max(firsts.findIndex(isValid), 0);
  const source = { x: left, y: index * lineCount + top };
  const height = Math.min(firsts.findLastIndex(isValid) + 1 - top, image.height - source.y);
  return { read: image.read, source, x: corner.x + left, y: corner.y + top, width: right + 1 - left, height };
}

/** Swaths that state no timing are laid side by side. */
function sideBySide(images: StoredImage[]): Pick<StoredImage, 'width' | 'height' | 'read' | 'locate'> {
  let width = 0;
  const pieces = images.map((image) => ({
    ...image,
    source: { x: 0, y: 0 },
    x: (width += image.width) - image.width,
    y: 0,
  }));
  const locate: StoredImage['locate'] = (x, y) => {
    const piece = pieces.findLast((each) => each.x <= x) ?? pieces[0];
    return piece.locate!(x - piece.x, y);
  };
  const height = max(images, (image) => image.height)!;
  return {
    width,
    height,
    read: mosaicReader(pieces),
    locate: images.every((image) => image.locate) ? locate : undefined,
  };
}

async function onOneGrid(swaths: Swath[]): Promise<Partial<StoredImage> | undefined> {
  const [{ annotation: first }] = swaths;
  const lineS = first.number(`${INFORMATION}/azimuthTimeInterval`);
  const samplingHz = first.number('generalAnnotation/productInformation/rangeSamplingRate');
  const nearS = min(swaths, ({ annotation }) => annotation.number(`${INFORMATION}/slantRangeTime`)) ?? NaN;
  const startS = min(swaths, ({ annotation }) => secondsOf(annotation.text(`${BURSTS}/azimuthTime`))) ?? NaN;
  if (!Number.isFinite(lineS + samplingHz + nearS + startS)) return undefined;
  const pixelAt = (rangeTimeS: number, timed: Element): Point => ({
    x: (rangeTimeS - nearS) * samplingHz,
    y: (secondsOf(timed.text('azimuthTime')) - startS) / lineS,
  });

  const pieces = swaths.flatMap((swath) =>
    swath.annotation.all(BURSTS).map((burst, index) => {
      const { x, y } = pixelAt(swath.annotation.number(`${INFORMATION}/slantRangeTime`), burst);
      return pieceOf(swath, burst, index, { x: Math.round(x), y: Math.round(y) });
    }),
  );
  const [width, height] = [max(pieces, (each) => each.x + each.width)!, max(pieces, (each) => each.y + each.height)!];
  checkSize(width, height);
  const points = swaths.flatMap(({ annotation }) =>
    gridPointsOf(annotation, (point) => pixelAt(point.number('slantRangeTime'), point)),
  );
  const { locate } = await onTiePoints({ width, height }, points);
  const read = mosaicReader(pieces.filter((piece) => Number.isFinite(piece.x + piece.y + piece.height)));
  return { width, height, read, locate };
}

/** One image of the swaths of one polarisation, from near range to far. */
export async function mergedBursts(swaths: Swath[]): Promise<StoredImage> {
  const images = swaths.map(({ image }) => image);
  const merged = (await onOneGrid(swaths)) ?? (images.length > 1 && sideBySide(images));
  if (!merged) return images[0];
  const { centreFrequencyHz } = images[0].radar ?? {};
  // Each swath has a bandwidth of its own.
  const radar = images.length > 1 ? { centreFrequencyHz } : images[0].radar;
  return described(
    { ...images[0], radar, locate: undefined, hasOverviews: false },
    {
      ...merged,
      derived: { depressionDeg: mean(images, ({ derived }) => derived?.depressionDeg) },
      metadata: {
        Swaths: swaths
          .map(({ annotation }) => annotation.text('adsHeader/swath'))
          .join(' ')
          .trim(),
      },
    },
  );
}
