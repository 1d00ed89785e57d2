import { api } from '../core/api.ts';
import { openDialog } from '../core/dialogs.svelte.ts';
import { counted } from '../../src-preload/shared/words.ts';
import { attempt, toast } from '../core/toasts.svelte.ts';
import { applyChange, changes, type Change } from '../labelling/changes.ts';
import { showList } from '../core/browsing.svelte.ts';
import LabelDialog from '../labelling/LabelDialog.svelte';
import type { Selection } from './selection.svelte.ts';

/** Acts on the selected chips of a list. */
export class Labeller {
  readonly #selection: Selection;

  constructor(selection: Selection) {
    this.#selection = selection;
  }

  /** After one chip the next is selected, so that each key press deals with one. */
  apply(change: Change): void {
    const ids = this.#chosen();
    if (ids.length === 1) this.#selection.passOn();
    if (ids.length > 0) void applyChange(ids, change);
  }

  async chooseLabel(): Promise<void> {
    const { length } = this.#chosen();
    const name = length > 0 && (await openDialog(LabelDialog, { title: `Label ${counted(length, 'chip')}` }));
    if (name) this.apply(changes.label(name));
  }

  async findSimilar(): Promise<void> {
    const ids = this.#chosen();
    const among = ids.length > 0 && (await attempt(() => api.discovery.similar({ ids })));
    if (among) showList(`Similar to ${counted(ids.length, 'chip')}`, { among });
  }

  #chosen(): number[] {
    if (this.#selection.ids.length === 0) toast('Select some chips first.');
    return this.#selection.ids;
  }
}
