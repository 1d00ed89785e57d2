import { expect, test } from 'vitest';
import { DictionarySettings } from '../src-main/recognition/dictionary/settings.ts';
import { MpfrSettings } from '../src-main/recognition/mpfr/settings.ts';
import { validated } from '../src-main/validation.ts';
import { ClassName, Geometry } from '../src-preload/shared/terms.ts';

test.each([
  [DictionarySettings, { window: 2 }, 'Window (window) must be at least 8.'],
  [
    DictionarySettings,
    { atoms: 1.5, rounds: '' },
    'Atoms (atoms) must be a whole number. Rounds (rounds) must be a number.',
  ],
  [DictionarySettings, { colour: 1 }, 'There is no setting called colour.'],
  [MpfrSettings, { preset: 'large' }, 'Preset (preset) must be one of compact, paper.'],
  [Geometry, { depressionDeg: 90 }, 'depressionDeg must be below 90.'],
  [ClassName, ' ', 'A class needs a name.'],
])('a bad value is refused in plain words: %#', (schema, value, message) => {
  expect(() => validated<unknown>(schema, value)).toThrow(expect.objectContaining({ name: 'UserError', message }));
});
