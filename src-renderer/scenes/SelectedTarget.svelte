<!-- @component The selected target's chip, the live model's answer, and what can be decided of it. -->
<script lang="ts">
  import type { Command } from '../../src-preload/contract/targets.ts';
  import type { Geometry } from '../../src-preload/shared/terms.ts';
  import { percent } from '../../src-preload/shared/words.ts';
  import ActionMenu from '../components/ActionMenu.svelte';
  import ClassName from '../components/ClassName.svelte';
  import GreyImage from '../components/GreyImage.svelte';
  import { classes } from '../core/classes.svelte.ts';
  import { openDialog } from '../core/dialogs.svelte.ts';
  import { useShortcuts } from '../core/shortcuts.svelte.ts';
  import { status } from '../core/status.svelte.ts';
  import { classKey, labellingKeys } from '../labelling/keys.ts';
  import LabelDialog from '../labelling/LabelDialog.svelte';
  import Provenance from '../labelling/Provenance.svelte';
  import { DECISION_WORDS } from '../labelling/words.ts';
  import { accepting, decide } from './decisions.ts';
  import { canAccept, isDismissed, possibleIdOf } from './listing.ts';
  import type { Targets } from './targets.svelte.ts';

  let { targets, geometry }: { targets: Targets; geometry: Geometry } = $props();

  const { selected, preview, prediction } = $derived(targets);
  const keyed = $derived(classes.all.filter(({ key }) => key !== null).sort((a, b) => a.key! - b.key!));
  const nameOf = (classId: number): string => classes.byId.get(classId)?.name ?? '';

  const size = $derived.by(() => {
    const [x0, y0, x1, y1] = selected?.box ?? [0, 0, 0, 0];
    const { spacingM } = geometry;
    if (!spacingM) return `${Math.round(x1 - x0)} × ${Math.round(y1 - y0)} px`;
    return `${((x1 - x0) * spacingM.x).toFixed(1)} × ${((y1 - y0) * spacingM.y).toFixed(1)} m`;
  });

  const apply = (command: Command) => () => decide(targets, command);
  const accept = (): void => decide(targets, accepting());
  const reopen = apply({ kind: 'label', name: null });

  async function chooseLabel(): Promise<void> {
    const target = selected;
    const name = target && (await openDialog(LabelDialog, { title: 'Label 1 target' }));
    if (name) decide(targets, { kind: 'label', name }, target);
  }

  /** `key` is shown in the menu. `keys` are bound here, unless they are among the labelling keys. */
  const more = [
    { title: 'Take the label or mark off', run: reopen, key: 'Del', keys: ['Delete', 'Backspace'] },
    { title: 'Mark as not the class that the model says', run: apply({ kind: 'rule-out' }), key: '⇧X' },
    { title: 'Mark as unsure', run: apply({ kind: 'mark', decision: 'unsure' }), key: 'U' },
    { title: 'Use for training', run: apply({ kind: 'role', role: 'train' }), key: '⇧T', keys: ['Shift+t'] },
    { title: 'Use for testing', run: apply({ kind: 'role', role: 'test' }), key: 'T', keys: ['t'] },
    { title: 'Remove the box', run: apply({ kind: 'remove' }), key: '⇧Del', keys: ['Shift+Delete', 'Shift+Backspace'] },
  ];

  useShortcuts('Deciding on a target', [
    { keys: ['j', 'ArrowDown'], title: 'Next target', repeats: true, run: () => targets.step(1) },
    { keys: ['k', 'ArrowUp'], title: 'Previous target', repeats: true, run: () => targets.step(-1) },
    { keys: 'a', title: 'Accept the prediction, where there is no label', run: accept },
    ...labellingKeys((command) => decide(targets, command), chooseLabel),
    ...more.flatMap(({ title, run, keys }) => (keys ? { keys, title, run } : [])),
  ]);
</script>

<section class="stack" aria-label="Selected target">
  <div class="summary">
    <div class="chip">
      {#if selected && preview}<GreyImage image={preview.image} alt="The chip" />{/if}
    </div>
    {#if selected}
      <dl class="small">
        <dt>Label</dt>
        <dd>
          {#if selected.classId !== null}
            <ClassName name={nameOf(selected.classId)} />
          {:else}
            <span class="muted">{DECISION_WORDS[selected.decision]}</span>
          {/if}
        </dd>
        <dt>Model</dt>
        <dd>
          {#if !prediction}
            <span class="muted">{targets.previewError ?? (status.project?.live ? '…' : 'None is live')}</span>
          {:else if prediction.possibly}
            <span class="row">
              <span class="badge accent">possibly</span><ClassName name={nameOf(prediction.bestId)} />
            </span>
          {:else if prediction.classId === null}
            <span class="badge warn">unknown</span>
          {:else}
            <ClassName name={nameOf(prediction.classId)} />
          {/if}
        </dd>
        {#if prediction}
          {const { classId, bestId, confidence, known } = $derived(prediction)}
          {const isUnnamed = $derived(classId === null && !prediction.possibly)}
          <dt>{isUnnamed ? 'Nearest' : 'Confidence'}</dt>
          <dd class="truncate">{isUnnamed ? nameOf(bestId) : percent(confidence)}</dd>
          <dt title="Below 0 is unknown">Fit</dt>
          <dd>{known.toFixed(2)}</dd>
        {/if}
        <dt>Box</dt>
        <dd>{size}</dd>
        {#if selected.strength !== null}
          <dt>Strength</dt>
          <dd>{selected.strength.toFixed(1)} dB</dd>
        {/if}
      </dl>
    {:else}
      <p class="small muted">
        Click anywhere in the scene to cut a chip, or press <kbd>J</kbd> to step through the list.
      </p>
    {/if}
  </div>
  <div class="provenance row">
    {#if selected}
      <div class="grow truncate"><Provenance {...selected} /></div>
      {#if selected.how === 'accepted' && !selected.teaches}
        <button
          class="quiet accent small"
          title="It trains no model until then (Shift+T)"
          onclick={apply({ kind: 'role', role: 'train' })}
        >
          Use for training
        </button>
      {/if}
    {/if}
  </div>
  <fieldset class="stack" disabled={!selected}>
    <div class="row actions">
      {#if selected && possibleIdOf({ ...selected, prediction }) !== null}
        <button title="Label it as that class (Y)" onclick={apply({ kind: 'affirm' })}>Yes</button>
      {:else}
        <button
          title="Accept the prediction (A)"
          disabled={!selected || !canAccept({ ...selected, prediction })}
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
            <kbd>{classKey(entry)}</kbd><ClassName name={entry.name} />
          </button>
        {/each}
      </div>
    {/if}
  </fieldset>
</section>

<style>
  section {
    flex: none;
    padding: 12px;
    border-bottom: 1px solid var(--line);
  }
  .summary {
    display: grid;
    grid-template: 128px / 128px minmax(0, 1fr);
    gap: 12px;
  }
  .chip {
    overflow: hidden;
    border-radius: 4px;
    background: var(--canvas);
  }
  dl {
    align-content: start;
    gap: 3px 8px;
    overflow: hidden;
  }
  fieldset {
    gap: 6px;
  }
  /* Its height is kept, so that the buttons under it stay where the pointer is. */
  .provenance {
    height: 18px;
    margin: -6px 0 -4px;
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
  .keys {
    display: grid;
    grid-template-columns: repeat(3, minmax(0, 1fr));
  }
  .keys button {
    justify-content: start;
    height: 24px;
    padding: 0 2px;
    font-weight: 400;
  }
</style>
