<script lang="ts">
  import { untrack } from 'svelte';
  import type { DetectionSettings } from '../../src-preload/shared/terms.ts';
  import Dialog from '../components/Dialog.svelte';
  import type { Closable } from '../core/dialogs.svelte.ts';
  import { status } from '../core/status.svelte.ts';

  interface Props extends Closable<DetectionSettings> {
    last: DetectionSettings;
    defaults: DetectionSettings;
    /** The scene has been searched before. */
    again: boolean;
  }

  let { last, defaults, again, close }: Props = $props();
  let settings = $state(untrack(() => ({ ...last })));
</script>

<Dialog title="Detect targets" {close} onsubmit={() => close({ ...settings })}>
  <p class="muted">
    Finds what stands out from the clutter around it.
    {status.project?.live
      ? 'The live model then names each object.'
      : 'There is no live model yet, so you name each object.'}
    {#if again}This replaces the last search, and keeps what you labelled or dismissed.{/if}
  </p>
  <label class="field">
    <span>
      Sensitivity: {settings.sensitivity} <span class="muted">(higher finds fainter objects, and more clutter)</span>
    </span>
    <input type="range" min="0" max="10" step="0.5" bind:value={settings.sensitivity} />
  </label>
  <div class="row">
    <label class="field grow">
      Smallest object (px)
      <input type="number" min="1" max={settings.maxSizePx} required bind:value={settings.minSizePx} />
    </label>
    <label class="field grow">
      Largest object (px)
      <input type="number" min="1" required bind:value={settings.maxSizePx} />
    </label>
  </div>
  {#snippet actions()}
    <button type="button" class="quiet" onclick={() => (settings = { ...defaults })}>Use the defaults</button>
    <span class="grow"></span>
    <button type="button" onclick={() => close()}>Cancel</button>
    <button class="primary" data-autofocus>Detect</button>
  {/snippet}
</Dialog>
