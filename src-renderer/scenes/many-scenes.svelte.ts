import { DETECTION_JOB } from '../../src-preload/shared/constants.ts';
import type { Rejection } from '../../src-preload/shared/terms.ts';
import { counted } from '../../src-preload/shared/words.ts';
import { api } from '../core/api.ts';
import { openDialog } from '../core/dialogs.svelte.ts';
import { fileName } from '../core/format.ts';
import { query, type Query } from '../core/query.svelte.ts';
import { status } from '../core/status.svelte.ts';
import { toast } from '../core/toasts.svelte.ts';
import DetectDialog from './DetectDialog.svelte';
import { session } from './session.svelte.ts';

/** A toast has room for this many reasons. */
const MAX_REASONS = 3;

export function failIfAny(rejected: Rejection[], what: string): void {
  if (rejected.length === 0) return;
  const reasons = rejected.slice(0, MAX_REASONS).map(({ path, reason }) => `${fileName(path)}: ${reason}`);
  throw new Error(`${counted(rejected.length, 'file')} could not be ${what}. ${reasons.join('; ')}`);
}

export const isDetecting = (): boolean => status.jobs.some(({ title }) => title === DETECTION_JOB);

/** Detection in all the scenes of a site or a project. */
export class ManyScenes {
  readonly #ids: () => number[];
  readonly #nouns: [one: string, many: string];
  readonly #state: Query<{ unsearched: number[]; waiting: number[] }>;

  constructor(ids: () => number[], nouns: [string, string]) {
    [this.#ids, this.#nouns] = [ids, nouns];
    // A search changes the project with every tile.
    this.#state = query((last) =>
      this.isBusy && last ? Promise.resolve(last) : api.searches.state({ sceneIds: ids() }),
    );
  }

  get isBusy(): boolean {
    return isDetecting();
  }

  get isKnown(): boolean {
    return this.#state.value !== undefined;
  }

  get unsearched(): number[] {
    return this.#state.value?.unsearched ?? [];
  }

  /** Those that a search was stopped before. */
  get waiting(): number[] {
    return this.#state.value?.waiting ?? [];
  }

  async detect(sceneIds = this.unsearched.length > 0 ? this.unsearched : this.#ids()): Promise<void> {
    if (this.isBusy) return toast('Other scenes are being searched or named. Wait for that, or cancel it.');
    const [defaults, { known }] = await Promise.all([
      api.detections.defaults(),
      api.geometry.ofScene({ id: sceneIds[0] }),
    ]);
    const settings = await openDialog(DetectDialog, {
      ...{ last: session().settings ?? defaults, defaults, spacingM: known.geometry.spacingM },
      again: sceneIds.some((id) => !this.unsearched.includes(id)),
      title: `Detect in ${counted(sceneIds.length, ...this.#nouns)}`,
    });
    if (!settings) return;
    session().settings = settings;
    failIfAny(await api.searches.run({ sceneIds, settings }), 'searched');
  }

  async resume(): Promise<void> {
    failIfAny(await api.searches.run({ sceneIds: this.waiting }), 'searched');
  }

  abandon(): Promise<unknown> {
    return api.searches.abandon({ sceneIds: this.waiting });
  }
}
