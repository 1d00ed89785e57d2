<script lang="ts">
  import { untrack } from 'svelte';
  import { sizeLimitsPx } from '../../src-preload/shared/measure.ts';
  import type { DetectionSettings, Geometry } from '../../src-preload/shared/terms.ts';
  import Dialog from '../components/Dialog.svelte';
  import type { Closable } from '../core/dialogs.svelte.ts';
  import { status } from '../core/status.svelte.ts';

  interface Props extends Closable<DetectionSettings> {
    last: DetectionSettings;
    defaults: DetectionSettings;
    spacingM: Geometry['spacingM'];
    /** The scene has been searched before. */
    again: boolean;
    title?: string;
  }

  let { last, defaults, spacingM, again, title = 'Detect targets', close }: Props = $props();

  const unit = $derived(spacingM ? 'm' : 'px');
  const usual = $derived(sizeLimitsPx(defaults, spacingM));
  const inUnit = (px?: number): number | undefined => px && Number((px * (spacingM?.x ?? 1)).toPrecision(3));

  /** An empty size is the default. One that was given in metres means nothing in a scene with no spacing. */
  const formOf = (
    settings: DetectionSettings,
  ): { sensitivity: number; cfar: boolean; least?: number | null; most?: number | null } => ({
    sensitivity: settings.sensitivity,
    cfar: settings.cfar ?? false,
    least: (spacingM && settings.minSizeM) ?? inUnit(settings.minSizePx),
    most: (spacingM && settings.maxSizeM) ?? inUnit(settings.maxSizePx),
  });
  let form = $state(untrack(() => formOf(last)));
  const hasDetector = $derived(status.project?.live?.hasDetector);
  const isLearned = $derived(hasDetector && !form.cfar);

  function submit(): void {
    const [least, most] = [form.least ?? undefined, form.most ?? undefined];
    const sizes = spacingM ? { minSizeM: least, maxSizeM: most } : { minSizePx: least, maxSizePx: most };
    close({ sensitivity: form.sensitivity, cfar: form.cfar || undefined, ...sizes });
  }
</script>

<Dialog {title} {close} onsubmit={submit}>
  <p class="muted">
    {isLearned
      ? 'Finds what the live detector has learned to find.'
      : 'Finds what stands out from the clutter around it.'}
    {status.project?.live
      ? 'The live model then names each object.'
      : 'There is no live model yet, so you name each object.'}
    {#if again}This replaces the last search, and keeps what you labelled, moved or dismissed.{/if}
  </p>
  <label class="field">
    <span>
      Sensitivity: {form.sensitivity} <span class="muted">(higher finds fainter objects, and more clutter)</span>
    </span>
    <input type="range" min="0" max="10" step="0.5" bind:value={form.sensitivity} />
  </label>
  <div class="row">
    <label class="field grow">
      Smallest object ({unit})
      <input
        type="number"
        step="any"
        min={spacingM ? 0.01 : 1}
        max={form.most}
        placeholder={isLearned ? 'Any' : String(inUnit(usual.least.x))}
        bind:value={form.least}
      />
    </label>
    <label class="field grow">
      Largest object ({unit})
      <input
        type="number"
        step="any"
        min={spacingM ? 0.01 : 1}
        placeholder={isLearned ? 'Any' : String(inUnit(usual.most.x))}
        bind:value={form.most}
      />
    </label>
  </div>
  {#if hasDetector}
    <label class="row">
      <input type="checkbox" bind:checked={form.cfar} /> Use the CFAR, which finds anything bright
    </label>
  {/if}
  {#snippet actions()}
    <button type="button" class="quiet" onclick={() => (form = formOf(defaults))}>Use the defaults</button>
    <span class="grow"></span>
    <button type="button" onclick={() => close()}>Cancel</button>
    <button class="primary" data-autofocus>Detect</button>
  {/snippet}
</Dialog>
