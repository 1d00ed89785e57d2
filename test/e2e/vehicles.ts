// Folders of chips for the screens to work on: real MSTAR vehicles where the data is here, else generated targets.

import { cpSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { dataPath, hasData } from '../support/data.ts';
import { generatedChips, TARGET_NAMES } from '../support/generated-chips.ts';
import { writePng } from '../support/image-writers.ts';

export function writeGenerated(folder: string, target: number, count: number, seed = 1, side = 64) {
  mkdirSync(folder, { recursive: true });
  generatedChips(target, count, { seed, side }).forEach((chip, index) => writePng(join(folder, `${index}.png`), chip));
}

export const VEHICLES = hasData
  ? ['BMP2', 'BTR70', 'T72', 'BTR_60', '2S1', 'BRDM_2', 'D7', 'T62', 'ZIL131', 'ZSU_23_4']
  : [...TARGET_NAMES, 'Gantry', 'Hoist', 'Igloo', 'Jetty'];

/** The real files are in order of aspect, so an even spread of them covers every aspect. */
export function writeVehicle(folder: string, vehicle: number, role: 'train' | 'test', count: number) {
  if (!hasData) return writeGenerated(folder, vehicle, count, role === 'train' ? 1 : 2);
  const source = dataPath('mstar-soc', role, VEHICLES[vehicle]);
  const files = readdirSync(source).sort();
  for (let index = 0; index < count; index++) {
    const file = files[Math.floor((index * files.length) / count)];
    cpSync(join(source, file), join(folder, file));
  }
}
