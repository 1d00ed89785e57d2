import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readChipFile } from '../../src-main/imagery/open.ts';
import { Frame, shiftSpectrum } from '../../src-main/scattering/frame.ts';
import { bandOf } from '../../src-main/scattering/spectrum.ts';
import { dataPath, hasData } from '../support/data.ts';
import { exactChip, X_BAND } from './exact.ts';
import { VEHICLE_FILES } from './trials.ts';

const frame = new Frame(128, 128, { rangeDirection: 'down' });

test("speckle shows its band's width, place and taper", () => {
  const [bins, shifts] = [fc.integer({ min: 20, max: 58 }), fc.integer({ min: -60, max: 60 })];
  const property = fc.property(bins, shifts, fc.constantFrom(0, 0.45, 0.68, 0.85), (half, shift, taper) => {
    const width = (2 * half + 1) / 128;
    const system = { ...X_BAND, widths: [width, 0.8], taper: [taper] };
    const field = frame.fieldOf(exactChip([], { clutterPower: 1, system }));
    shiftSpectrum(field, shift / 128, 0);
    expect(bandOf(field, 'range', 'clutter')).toEqual({
      width: expect.closeTo(width, 1.4),
      offset: expect.closeTo(shift / 128, 1.7),
      taper: [expect.closeTo(taper, 0.9)],
    });
  });
  return fc.assert(property, { numRuns: 20 });
});

test.skipIf(!hasData).each(VEHICLE_FILES)('%s shows the 591 MHz and the Taylor window of its header', async (name) => {
  const band = bandOf(frame.fieldOf(await readChipFile(dataPath('mstar-phoenix', name))), 'range', 'clutter');
  expect(band).toMatchObject({ width: expect.closeTo(0.797, 1.5), taper: [expect.closeTo(0.68, 1)] });
});
