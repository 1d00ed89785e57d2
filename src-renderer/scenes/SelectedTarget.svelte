<!-- @component The selected target's chip, the live model's answer, and what can be decided of it. -->
<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import Tag from '@lucide/svelte/icons/tag';
  import Undo2 from '@lucide/svelte/icons/undo-2';
  import X from '@lucide/svelte/icons/x';
  import type { Geometry } from '../../src-preload/shared/terms.ts';
  import { CLASS_KEYS } from '../labelling/class-keys.ts';
  import ClassName from '../components/ClassName.svelte';
  import GreyImage from '../components/GreyImage.svelte';
  import { classes } from '../core/classes.svelte.ts';
  import { percent } from '../../src-preload/shared/words.ts';
  import { useShortcuts } from '../core/shortcuts.svelte.ts';
  import { status } from '../core/status.svelte.ts';
  import { acceptSelected, chooseLabel, decideSelected, dismiss, label, restore } from './decisions.ts';
  import { predictedId } from './marks.ts';
  import type { Targets } from './targets.svelte.ts';

  let { targets, geometry }: { targets: Targets; geometry: Geometry } = $props();

  const { selected, preview, guess } = $derived(targets);
  const nameOf = (classId: number): string => classes.byId.get(classId)?.name ?? '';

  const size = $derived.by(() => {
    const [x0, y0, x1, y1] = selected?.box ?? [0, 0, 0, 0];
    const { spacingM } = geometry;
    if (!spacingM) return `${Math.round(x1 - x0)} × ${Math.round(y1 - y0)} px`;
    return `${((x1 - x0) * spacingM.x).toFixed(1)} × ${((y1 - y0) * spacingM.y).toFixed(1)} m`;
  });

  const labelAs = (name: string): void => decideSelected(targets, (mark) => label(targets, [mark], name));

  async function labelAsChosen(): Promise<void> {
    const name = selected && (await chooseLabel([selected]));
    if (name) labelAs(name);
  }

  function labelByKey({ code }: KeyboardEvent): void {
    const entry = classes.all[CLASS_KEYS.indexOf(code.slice(-1))];
    if (entry) labelAs(entry.name);
  }

  function dismissOrRestore(): void {
    decideSelected(targets, (mark) => (mark.state === 'dismissed' ? restore([mark]) : dismiss(targets, [mark])));
    if (!targets.stepping) targets.select(undefined);
  }

  useShortcuts('Deciding on a target', [
    { keys: ['j', 'ArrowDown'], title: 'Next target', repeats: true, run: () => targets.step(1) },
    { keys: ['k', 'ArrowUp'], title: 'Previous target', repeats: true, run: () => targets.step(-1) },
    { keys: 'a', title: "Accept the model's answer", run: () => acceptSelected(targets) },
    { keys: '((Digit|Numpad)\\d)', shown: '1 to 0', title: 'Label as that class', run: labelByKey },
    { keys: ['l', 'n'], title: 'Label as any class, or a new one', run: labelAsChosen },
    { keys: ['x', 'Delete', 'Backspace'], title: 'Dismiss, or restore', run: dismissOrRestore },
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
            <span class="muted">{selected.remark ?? (selected.state === 'dismissed' ? 'Dismissed' : 'None yet')}</span>
          {/if}
        </dd>
        <dt>Model</dt>
        <dd>
          {#if !guess}
            <span class="muted">{targets.previewError ?? (status.project?.live ? '…' : 'None is live')}</span>
          {:else if guess.known < 0}
            <span class="badge warn">unknown</span>
          {:else}
            <ClassName name={nameOf(guess.bestId)} />
          {/if}
        </dd>
        {#if guess}
          <dt>{guess.known < 0 ? 'Nearest' : 'Chance'}</dt>
          <dd class="truncate">{guess.known < 0 ? nameOf(guess.bestId) : percent(guess.confidence)}</dd>
          <dt title="Below 0 is unknown">Fit</dt>
          <dd>{guess.known.toFixed(2)}</dd>
        {/if}
        <dt>Box</dt>
        <dd>{size}</dd>
        {#if selected.strength !== undefined}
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
  <fieldset class="stack" disabled={!selected}>
    <div class="row actions">
      <button
        title="Accept the model's answer (A)"
        disabled={predictedId(guess) === null || selected?.state === 'labelled'}
        onclick={() => acceptSelected(targets)}
      >
        <Check size={14} />Accept
      </button>
      <button title="Label as any class, or a new one (L)" onclick={labelAsChosen}><Tag size={14} />Label…</button>
      <button title="Dismiss, or restore (X)" onclick={dismissOrRestore}>
        {#if selected?.state === 'dismissed'}<Undo2 size={14} />Restore{:else}<X size={14} />{selected?.chipId
            ? 'Remove'
            : 'Dismiss'}{/if}
      </button>
    </div>
    {#if classes.all.length > 0}
      <div class="keys">
        {#each classes.all.slice(0, CLASS_KEYS.length) as { id, name }, index (id)}
          <button class="quiet small" title={name} onclick={() => labelAs(name)}>
            <kbd>{CLASS_KEYS[index]}</kbd><ClassName {name} />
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
  .actions {
    gap: 6px;
  }
  .actions button {
    flex: 1;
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
