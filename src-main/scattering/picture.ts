import { max, mean } from 'd3-array';
import { greyCurve } from '../../src-preload/shared/display.ts';
import { FAINT_OPACITY, MARK_COLOURS, markSize, totalOf } from '../../src-preload/shared/scatterer-marks.ts';
import type { Scatterer, Scattering } from '../../src-preload/shared/terms.ts';
import { percent } from '../../src-preload/shared/words.ts';
import type { Chip } from '../imagery/chip.ts';
import { amplitudeOf, type Pixels } from '../imagery/pixels.ts';
import type { Region } from '../imagery/raster.ts';
import { MEASURED_SIDE } from './extract.ts';

/** One byte a pixel, all three on one grey scale. */
export type Greys = Record<'image' | 'reconstruction' | 'residual', Uint8ClampedArray>;

/** A panel of the PNG is enlarged by a whole factor, to about this many pixels. */
const PANEL_PX = 640;
const CAPTION_PX = 32;

/** Quarter power, with more headroom than the usual remap, which saturates the very scatterers that are to be seen here. */
const WHITE_OVER_MEAN = 20;

export function greysOf(chip: Chip, reconstruction: Pixels): Greys {
  const image = amplitudeOf(chip, chip.geometry.scale);
  const less = (from: Pixels['values'], part: Pixels['values']): Float32Array =>
    Float32Array.from(from, (value, i) => value - part[i]);
  const residual = chip.imaginary
    ? amplitudeOf({
        ...chip,
        values: less(chip.values, reconstruction.values),
        imaginary: less(chip.imaginary, reconstruction.imaginary!),
      })
    : less(image, reconstruction.values);
  const white = Math.min(max(image) ?? 0, WHITE_OVER_MEAN * (mean(image) ?? 0));
  const curve = greyCurve({ black: 0, white, exponent: 0.5 });
  const grey = (amplitudes: Float32Array): Uint8ClampedArray =>
    new Uint8ClampedArray(amplitudes.map((value) => curve(Math.abs(value))));
  return { image: grey(image), reconstruction: grey(amplitudeOf(reconstruction)), residual: grey(residual) };
}

function markOf({ x, y, ends, amplitude }: Scatterer, strongest: number): string {
  const size = markSize(amplitude, strongest);
  if (!ends)
    return `<circle cx="${x}" cy="${y}" r="${size}" fill="none" stroke="${MARK_COLOURS.point}" stroke-width="0.35"/>`;
  return `<path d="M${ends.join(' ')}" stroke="${MARK_COLOURS.line}" stroke-width="${size / 2}" stroke-linecap="round"/>`;
}

/** The image with its marks, the reconstruction and the residual, side by side. */
export async function pngOf(
  { kind, centres, explained, clutterShare, region }: Scattering & { region: Region },
  greys: Greys,
): Promise<Uint8Array> {
  const { Transformer } = await import('@napi-rs/image');
  const zoom = Math.max(Math.round(PANEL_PX / Math.max(region.width, region.height)), 1);
  const [width, height] = [region.width * zoom, region.height * zoom];
  const panels = [
    [greys.image, totalOf({ kind, centres })],
    [
      greys.reconstruction,
      `Reconstruction: ${percent(explained)} of the energy in the central ${MEASURED_SIDE} × ${MEASURED_SIDE}`,
    ],
    [greys.residual, `Residual: clutter holds ${percent(clutterShare)}`],
  ] as const;
  const drawn = panels.map(([grey, caption], i) => {
    const rgba = new Uint8Array(Uint32Array.from(grey, (value) => 0xff000000 | (value * 0x010101)).buffer);
    const png = Transformer.fromRgbaPixels(rgba, region.width, region.height).pngSync().toString('base64');
    return `<image x="${i * width}" width="${width}" height="${height}" image-rendering="optimizeSpeed" href="data:image/png;base64,${png}"/>
      <text x="${i * width + 10}" y="${height + 21}">${caption}</text>`;
  });
  const marks = centres.map(
    (centre) => `<g opacity="${centre.aboveClutter ? 1 : FAINT_OPACITY}">${markOf(centre, centres[0].amplitude)}</g>`,
  );
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${3 * width}" height="${height + CAPTION_PX}"
      fill="#fff" font-size="14" font-family="Segoe UI, Helvetica, Arial, DejaVu Sans, Liberation Sans">${drawn.join('')}
    <g transform="scale(${zoom}) translate(${0.5 - region.x} ${0.5 - region.y})">${marks.join('')}</g></svg>`;
  return Transformer.fromSvg(svg, '#000').pngSync();
}
