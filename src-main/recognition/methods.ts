import type { Settings } from '../../src-preload/shared/terms.ts';
import { UserError } from '../errors.ts';
import { validated } from '../validation.ts';
import { DictionarySettings } from './dictionary/settings.ts';
import { validate as validateDictionary } from './dictionary/stored.ts';
import { FusedSettings } from './fused/settings.ts';
import { validate as validateFused } from './fused/stored.ts';
import { presetOf } from './mpfr/presets.ts';
import { MpfrSettings, NetworkSettings } from './mpfr/settings.ts';
import { validate as validateMpfr } from './mpfr/stored.ts';
import type { Method } from './recogniser.ts';
import { RegisteredSettings } from './registered/settings.ts';
import { validate as validateRegistered } from './registered/stored.ts';

/** Every way to recognise targets. The first is the default. */
export const methods: Record<string, Method> = {
  registered: {
    summary: 'Matches each chip to each class’s nearest views, and to its texture and shape where views differ.',
    revision: 2,
    combines: true,
    usesNegatives: true,
    settings: RegisteredSettings,
    validate: validateRegistered,
    load: async () => (await import('./registered/index.ts')).registered,
  },
  dictionary: {
    summary: 'The published class dictionaries. Chips must be centred to within a pixel or two.',
    revision: 1,
    settings: DictionarySettings,
    validate: validateDictionary,
    load: async () => (await import('./dictionary/index.ts')).dictionary,
  },
  mpfr: {
    summary: 'Trains a network on the first classes, then keeps prototypes of each class’s features.',
    revision: 1,
    settings: MpfrSettings,
    combines: true,
    usesScattering: (settings) => presetOf(settings).scattering === 'on',
    sharedSettings: (settings) => ({
      ...NetworkSettings.parse(settings),
      scattering: presetOf(settings).scattering === 'on',
    }),
    validate: validateMpfr,
    load: async () => (await import('./mpfr/index.ts')).mpfr,
  },
  fused: {
    summary:
      'Asks both registered and mpfr. It is slower than either, and a little better where a class has few chips.',
    revision: 2,
    usesNegatives: true,
    settings: FusedSettings,
    sharedSettings: (settings) => settings,
    validate: validateFused,
    load: async () => (await import('./fused/index.ts')).fused,
  },
};

export const DEFAULT_METHOD = Object.keys(methods)[0];

export function methodNamed(name: string): Method {
  if (Object.hasOwn(methods, name)) return methods[name];
  throw new UserError(`There is no method "${name}". The methods are ${Object.keys(methods).join(', ')}.`);
}

/** The given settings, checked, with defaults for the rest. */
export function completeSettings(method: string, given: Settings = {}): Settings {
  return validated(methodNamed(method).settings, given);
}
