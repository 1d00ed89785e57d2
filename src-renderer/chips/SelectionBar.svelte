<!-- @component Everything that can be done to the selected chips, by button and by key. -->
<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import Eraser from '@lucide/svelte/icons/eraser';
  import Trash from '@lucide/svelte/icons/trash';
  import type { Role } from '../../src-preload/terms.ts';
  import { api } from '../core/api.ts';
  import { classes } from '../core/classes.svelte.ts';
  import { openDialog } from '../core/dialogs.svelte.ts';
  import { count, counted } from '../core/format.ts';
  import { undo } from '../core/labelling.ts';
  import { useShortcuts } from '../core/shortcuts.svelte.ts';
  import { status } from '../core/status.svelte.ts';
  import { attempt, toast } from '../core/toasts.svelte.ts';
  import { CLASS_KEYS } from './class-keys.ts';
  import LabelDialog from './LabelDialog.svelte';
  import type { Selection } from './selection.svelte.ts';

  let { ids, selection }: { ids: number[]; selection: Selection } = $props();

  const none = $derived(selection.ids.length === 0);
  const these = $derived(counted(selection.ids.length, 'chip'));

  /** Changes the selected chips. After one chip the next is selected, so that each key press deals with one. */
  function change(apply: (ids: number[]) => Promise<number>, describe: (chips: string) => string): void {
    if (none) return toast('Select some chips first.');
    const chosen = selection.ids;
    if (chosen.length === 1) selection.only(ids.indexOf(chosen[0]) + 1);
    void attempt(async () => {
      const changed = await apply(chosen);
      if (changed === 0) toast('That changed no chip.');
      else toast(describe(counted(changed, 'chip')), { title: 'Undo', run: undo });
    });
  }

  const label = (name: string | null): void =>
    change(
      (ids) => api.chips.label({ ids, name }),
      (chips) => (name === null ? `Took the label off ${chips}.` : `Labelled ${chips} as ${name}.`),
    );

  const accept = (): void =>
    change(
      (ids) => api.chips.accept({ ids }),
      (chips) => `Accepted the model's answer for ${chips}.`,
    );

  const setRole = (role: Role | null): void =>
    change(
      (ids) => api.chips.setRole({ ids, role }),
      (chips) => `Set the role of ${chips} to ${role ?? 'automatic'}.`,
    );

  const remove = (): void =>
    change(
      (ids) => api.chips.remove({ ids }),
      (chips) => `Removed ${chips} from the project.`,
    );

  async function chooseLabel(): Promise<void> {
    if (none) return toast('Select some chips first.');
    const name = await openDialog(LabelDialog, { title: `Label ${these}` });
    if (name) label(name);
  }

  function labelByKey({ code }: KeyboardEvent): void {
    const entry = classes.all[CLASS_KEYS.indexOf(code.slice(-1))];
    if (entry) label(entry.name);
  }

  function chooseRole({ currentTarget: menu }: { currentTarget: HTMLSelectElement }): void {
    setRole(menu.value === 'automatic' ? null : (menu.value as Role));
    menu.value = '';
    menu.blur();
  }

  useShortcuts('Labelling chips', [
    { keys: '((Digit|Numpad)\\d)', shown: '1 to 0', title: 'Label as that class', run: labelByKey },
    { keys: ['l', 'n'], title: 'Label as any class, or a new one', run: chooseLabel },
    { keys: 'a', title: "Accept the model's answer", run: accept },
    { keys: ['Delete', 'Backspace'], title: 'Take the label off', run: () => label(null) },
    { keys: ['Shift+Delete', 'Shift+Backspace'], title: 'Remove from the project', run: remove },
    { keys: 't', title: 'Use for testing', run: () => setRole('test') },
    { keys: 'Shift+t', title: 'Use for training', run: () => setRole('train') },
  ]);
</script>

<div class="toolbar" role="group" aria-label="Selection">
  <span class="truncate" aria-live="polite">
    {#if none}{counted(ids.length, 'chip')}{:else}<strong>{count(selection.ids.length)}</strong> of {count(ids.length)} selected{/if}
  </span>
  {#if selection.ids.length < ids.length}
    <button type="button" class="quiet accent" onclick={() => selection.set(ids)}>Select all</button>
  {:else}
    <button type="button" class="quiet accent" onclick={() => selection.set([])}>Select none</button>
  {/if}
  <span class="grow"></span>
  <button type="button" class="icon" title="Remove from the project (Shift+Delete)" disabled={none} onclick={remove}>
    <Trash size={15} />
  </button>
  <select aria-label="Set role" disabled={none} onchange={chooseRole}>
    <option value="" hidden>Role</option>
    <option value="train">Train</option>
    <option value="test">Test</option>
    <option value="automatic">Automatic</option>
  </select>
  <button type="button" title="Take the label off (Delete)" disabled={none} onclick={() => label(null)}>
    <Eraser size={14} />Unlabel
  </button>
  <button type="button" title="Accept the model's answer (A)" disabled={none || !status.project?.live} onclick={accept}>
    <Check size={14} />Accept
  </button>
  <button type="button" class="primary" disabled={none} onclick={chooseLabel}>
    Label… <kbd aria-hidden="true">L</kbd>
  </button>
</div>

<style>
  .toolbar {
    border-top: 1px solid var(--line);
    border-bottom: 0;
  }
  select {
    field-sizing: content;
  }
</style>
