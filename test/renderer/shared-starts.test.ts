import { expect, test } from 'vitest';
import { sharedStartsOf } from '../../src-renderer/core/shared-starts.ts';

test('a name gives up only the start that another has too, and no part of a number', () => {
  const names = ['Boeing787', 'T72', 'Boeing737-800', 'T62', 'Tanker', 'Tanker large', 'Truck 🚚', 'Truck 🚛'];
  const starts = sharedStartsOf(names);
  expect(names.map((name) => name.slice(starts.get(name)))).toEqual([
    '787',
    'T72',
    '737-800',
    'T62',
    'Tanker',
    ' large',
    '🚚',
    '🚛',
  ]);
});
