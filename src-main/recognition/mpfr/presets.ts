import type { Settings } from '../../../src-preload/shared/terms.ts';
import { MpfrSettings } from './settings.ts';

/** The settings, with nothing left to the preset, and what else the preset decides. */
export type Preset = { [Name in keyof MpfrSettings]: Exclude<MpfrSettings[Name], 'preset'> } & {
  /** The middle of the chip as it is, or the field of `registered`, which is centred on the target. */
  view: 'central' | 'centred';
  /** Of the network's square input, in pixels. */
  side: number;
  /** Of each of the stem's four branches. */
  branches: { channels: number; stride: number };
  batchChips: number;
  learningRate: number;
  /** The fewest and the most steps of training, whatever the epochs come to. */
  stepLimits: [number, number];
};

type Choices = Omit<Preset, 'preset' | 'stem' | 'loss'>;

const NO_LIMITS: Preset['stepLimits'] = [0, Infinity];

const presets: Record<MpfrSettings['preset'], Choices> = {
  compact: {
    view: 'centred',
    side: 64,
    // On held-out training chips the map gained nothing, and fitting it costs several times what the network does.
    scattering: 'off',
    branches: { channels: 8, stride: 2 },
    backbone: 'compact',
    batchChips: 32,
    learningRate: 0.003,
    // On held-out training chips, longer runs gained nothing for new classes.
    epochs: 8,
    stepLimits: [40, 400],
    features: 'middle',
    classifier: 'nearest',
    prototypes: 256,
  },
  // Section 4.2. It does not give the stem's width, with which the cost of the backbone's first layer grows.
  paper: {
    view: 'central',
    side: 128,
    scattering: 'on',
    branches: { channels: 2, stride: 1 },
    backbone: 'resnet-18',
    batchChips: 128,
    learningRate: 0.001,
    epochs: 100,
    stepLimits: NO_LIMITS,
    features: 'last',
    classifier: 'replay',
    prototypes: 10,
  },
};

export function presetOf(given: Settings): Preset {
  const settings = MpfrSettings.parse(given);
  const chosen = Object.entries(settings).filter(([, value]) => value !== 'preset' && value !== 0);
  const limits = settings.epochs > 0 && { stepLimits: NO_LIMITS };
  return { ...presets[settings.preset], ...Object.fromEntries(chosen), ...limits } as Preset;
}
