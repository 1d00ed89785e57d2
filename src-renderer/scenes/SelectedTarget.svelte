<!-- @component The selected target's chip, the live model's answer, and what can be decided of it. -->
<script lang="ts">
  import type { Command } from '../../src-preload/contract/targets.ts';
  import type { Geometry } from '../../src-preload/shared/terms.ts';
  import { isDismissed, possibleIdOf, sizeOf, sizeText } from '../../src-preload/shared/target-list.ts';
  import { counted, percent, signed } from '../../src-preload/shared/words.ts';
  import ActionMenu from '../components/ActionMenu.svelte';
  import ClassName from '../components/ClassName.svelte';
  import GreyImage from '../components/GreyImage.svelte';
  import ShortName from '../components/ShortName.svelte';
  import { classColour, classes } from '../core/classes.svelte.ts';
  import { openDialog } from '../core/dialogs.svelte.ts';
  import { useShortcuts } from '../core/shortcuts.svelte.ts';
  import { status } from '../core/status.svelte.ts';
  import { change } from '../labelling/commands.ts';
  import { classKey, labellingKeys } from '../labelling/keys.ts';
  import LabelDialog from '../labelling/LabelDialog.svelte';
  import Provenance from '../labelling/Provenance.svelte';
  import { DECISION_WORDS } from '../labelling/words.ts';
  import { accepting, decide } from './decisions.ts';
  import { canAccept } from './listing.ts';
  import NoteDialog from './NoteDialog.svelte';
  import type { Targets } from './targets.svelte.ts';

  let { targets, geometry }: { targets: Targets; geometry: Geometry } = $props();

  const { selected, chosen, preview, prediction } = $derived(targets);
  const keyed = $derived(classes.all.filter(({ key }) => key !== null).sort((a, b) => a.key! - b.key!));
  const nameOf = (classId: number): string => classes.byId.get(classId)?.name ?? '';

  const isPossible = $derived(selected && possibleIdOf({ ...selected, prediction }) !== null);
  /** Where the model offers no class, "yes" is to that of the tool that made the detection. */
  const proposal = $derived(selected?.decision === 'open' && !isPossible ? selected.proposedClass : null);

  /** What gives a command to the targets that are chosen or selected now, whatever is by the time that a dialog closes. */
  function recipients(): (command: Command) => void {
    const [ids, target] = [chosen.map(({ id }) => id), selected];
    if (ids.length > 0) return (command) => void change(ids, command);
    const name = proposal;
    return (command) => decide(targets, command.kind === 'affirm' && name ? { kind: 'label', name } : command, target);
  }

  const apply = (command: Command) => () => recipients()(command);
  const accept = (): void => recipients()(accepting());
  const teach = (): void => recipients()({ kind: 'teach', version: status.project?.live?.version });
  const reopen = apply({ kind: 'label', name: null });
  const subject = $derived(counted(chosen.length || 1, 'target'));

  async function chooseLabel(): Promise<void> {
    const give = recipients();
    const name = selected && (await openDialog(LabelDialog, { title: `Label ${subject}` }));
    if (name) give({ kind: 'label', name });
  }

  async function editNote(): Promise<void> {
    const [give, notes] = [recipients(), (chosen.length > 0 ? chosen : [selected]).flatMap((one) => one?.note ?? [])];
    const replacing = chosen.length > 1 && notes.length > 0 ? `, replacing ${counted(notes.length, 'note')}` : '';
    const props = { title: `Note on ${subject}${replacing}`, note: new Set(notes).size === 1 ? notes[0] : '' };
    const text = selected && (await openDialog(NoteDialog, props));
    if (text !== undefined) give({ kind: 'note', text });
  }

  /** `key` is shown in the menu. `keys` are bound here, unless they are among the labelling keys. */
  const more = [
    { title: 'Take the label or mark off', run: reopen, key: 'Del', keys: ['Delete', 'Backspace'] },
    { title: 'Mark as not the class that the model says', run: apply({ kind: 'rule-out' }), key: '⇧X' },
    { title: 'Mark as unsure', run: apply({ kind: 'mark', decision: 'unsure' }), key: 'U' },
    { title: 'Write a note…', run: editNote, key: '⇧N', keys: ['Shift+n'] },
    { title: 'Send to training', run: teach, key: '⇧T', keys: ['Shift+t'] },
    { title: 'Use for testing', run: apply({ kind: 'role', role: 'test' }), key: 'T', keys: ['t'] },
    { title: 'Remove the box', run: apply({ kind: 'remove' }), key: '⇧Del', keys: ['Shift+Delete', 'Shift+Backspace'] },
  ];

  useShortcuts('Deciding on a target', [
    { keys: ['j', 'ArrowDown'], title: 'Next target', repeats: true, run: () => targets.step(1) },
    { keys: ['k', 'ArrowUp'], title: 'Previous target', repeats: true, run: () => targets.step(-1) },
    { keys: 'a', title: 'Accept the prediction, where there is no label', run: accept },
    ...labellingKeys((command) => recipients()(command), chooseLabel),
    ...more.flatMap(({ title, run, keys }) => (keys ? { keys, title, run } : [])),
  ]);
</script>

<section class="stack" aria-label="Selected target">
  <div class="summary">
    <div class="chip">
      {#if selected && preview}<GreyImage image={preview.image} alt="The chip" />{/if}
    </div>
    {#if chosen.length > 1}
      <div class="small">
        <h3>{subject} chosen</h3>
        <p class="muted">
          Keys and buttons act on them all. <kbd>⇧T</kbd> sends them to training, and <kbd>Esc</kbd> lets them go.
        </p>
      </div>
    {:else if selected}
      <dl class="small">
        <dt>{proposal ? 'Proposed' : 'Label'}</dt>
        <dd>
          {#if selected.classId !== null}
            <ClassName name={nameOf(selected.classId)} />
          {:else if proposal}
            <ClassName name={proposal} />
          {:else}
            <span class="muted">{DECISION_WORDS[selected.decision]}</span>
          {/if}
        </dd>
        <dt>{prediction?.possibly ? 'Possibly' : 'Model'}</dt>
        <dd>
          {#if !prediction}
            <span class="muted">{targets.previewError ?? (status.project?.live ? '…' : 'None is live')}</span>
          {:else if prediction.classId === null && !prediction.possibly}
            <span class="badge warn">unknown</span>
          {:else}
            <ClassName name={nameOf(prediction.bestId)} />
          {/if}
        </dd>
        {#if prediction}
          {const { classId, bestId, confidence, known } = $derived(prediction)}
          {const isUnnamed = $derived(classId === null && !prediction.possibly)}
          <dt>{isUnnamed ? 'Nearest' : 'Confidence'}</dt>
          <dd class="truncate" title="Known score {signed(known, 2)}; below 0 is unknown">
            {isUnnamed ? nameOf(bestId) : percent(confidence, 0)}<span class="muted">, known {signed(known, 2)}</span>
          </dd>
        {/if}
        <dt>Size</dt>
        <dd>{sizeText(sizeOf(selected, geometry))}</dd>
        <dt>Note</dt>
        <dd>
          <button class="quiet note" title="{selected.note ?? 'Write a note'} (Shift+N)" onclick={editNote}>
            <span class={['truncate', !selected.note && 'accent']}>{selected.note ?? 'Add…'}</span>
          </button>
        </dd>
      </dl>
    {:else}
      <p class="small muted">
        Click anywhere in the scene to cut a chip, or press <kbd>J</kbd> to step through the list.
      </p>
    {/if}
  </div>
  <div class="provenance row">
    {#if selected && chosen.length <= 1}
      <div class="grow truncate"><Provenance {...selected} /></div>
      {#if selected.how === 'accepted' && !selected.teaches}
        <button class="quiet accent small" title="It trains no model until then (Shift+T)" onclick={teach}>
          Send to training
        </button>
      {/if}
    {/if}
  </div>
  <fieldset class="stack" disabled={!selected}>
    <div class="row actions">
      {#if chosen.length <= 1 && (isPossible || proposal)}
        <button title="Label it as {proposal ?? 'that class'} (Y)" onclick={apply({ kind: 'affirm' })}>Yes</button>
      {:else}
        <button
          title="Accept the prediction (A)"
          disabled={!chosen.some(canAccept) && !(selected && canAccept({ ...selected, prediction }))}
          onclick={accept}
        >
          Accept
        </button>
      {/if}
      <button title="Label as any class, or a new one (L)" onclick={chooseLabel}>Label…</button>
      {#if selected && isDismissed(selected)}
        <button title="Take the mark off (Del)" onclick={reopen}>Restore</button>
      {:else}
        <button title="Mark as not a target (X)" onclick={apply({ kind: 'mark', decision: 'not-target' })}>
          Dismiss
        </button>
      {/if}
      <ActionMenu title="More" actions={more} />
    </div>
    {#if keyed.length > 0}
      <div class="keys">
        {#each keyed as entry (entry.id)}
          <button class="quiet small" title={entry.name} onclick={apply({ kind: 'label', name: entry.name })}>
            <kbd style:border-color={classColour(entry)}>{classKey(entry)}</kbd><ShortName name={entry.name} />
          </button>
        {/each}
      </div>
    {/if}
  </fieldset>
</section>

<style>
  section {
    flex: none;
    padding: 10px 12px 6px;
    border-bottom: 1px solid var(--line);
  }
  .summary {
    display: grid;
    grid-template: var(--chip) / var(--chip) minmax(0, 1fr);
    gap: 10px;
    --chip: clamp(100px, 13vh, 140px);
  }
  .chip {
    overflow: hidden;
    border-radius: 4px;
    background: var(--canvas);
  }
  dl {
    align-content: start;
    gap: 2px 8px;
    overflow: hidden;
  }
  .note {
    display: flex;
    max-width: 100%;
    height: 17px;
    padding: 0;
    border: 0;
    font-weight: 400;
  }
  fieldset {
    gap: 4px;
  }
  /* Its height is kept, so that the buttons under it stay where the pointer is. */
  .provenance {
    height: 18px;
    margin: -8px 0 -7px;
    white-space: nowrap;
  }
  .provenance :global(p) {
    overflow: hidden;
    text-overflow: ellipsis;
  }
  .provenance button {
    height: 20px;
    padding: 0 4px;
  }
  .actions {
    gap: 4px;
  }
  .actions :global(button) {
    flex: auto;
    gap: 3px;
    padding: 0 4px;
  }
  /* Two lines hold ten short names. Longer ones scroll, and leave the height to the list. */
  .keys {
    display: flex;
    flex-wrap: wrap;
    max-height: 42px;
    overflow-y: auto;
  }
  .keys button {
    gap: 3px;
    max-width: 50%;
    height: 21px;
    padding: 0 4px 0 0;
    font-size: 11px;
    font-weight: 400;
  }
  .keys kbd {
    min-width: 15px;
    padding: 0;
    line-height: 14px;
  }
</style>
