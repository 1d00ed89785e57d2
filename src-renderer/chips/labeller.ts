import type { Command } from '../../src-preload/contract/targets.ts';
import { api } from '../core/api.ts';
import { openDialog } from '../core/dialogs.svelte.ts';
import { counted } from '../../src-preload/shared/words.ts';
import { attempt, toast } from '../core/toasts.svelte.ts';
import { change } from '../labelling/commands.ts';
import { showList } from '../core/browsing.svelte.ts';
import LabelDialog from '../labelling/LabelDialog.svelte';
import GeometryDialog from './GeometryDialog.svelte';
import type { Selection } from './selection.svelte.ts';

/** Acts on the selected chips of a list. */
export class Labeller {
  readonly #selection: Selection;

  constructor(selection: Selection) {
    this.#selection = selection;
  }

  /** After one chip the next is selected, so that each key press deals with one. */
  apply(command: Command, ids = this.#chosen()): void {
    if (ids.length === 1) this.#selection.passOn(ids[0]);
    if (ids.length > 0) void change(ids, command);
  }

  /** The chips are those that were selected when the dialog opened, whatever the list has done since. */
  async chooseLabel(): Promise<void> {
    const ids = this.#chosen();
    const name = ids.length > 0 && (await openDialog(LabelDialog, { title: `Label ${counted(ids.length, 'chip')}` }));
    if (name) this.apply({ kind: 'label', name }, ids);
  }

  setGeometry(): void {
    const ids = this.#chosen();
    if (ids.length > 0) void openDialog(GeometryDialog, { ids });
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
