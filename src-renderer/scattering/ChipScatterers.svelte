<!-- @component The inspector's picture: the plain chip, which is its content, or the chip's scatterers. -->
<script lang="ts">
  import Maximize2 from '@lucide/svelte/icons/maximize-2';
  import type { Snippet } from 'svelte';
  import Segmented from '../components/Segmented.svelte';
  import { openDialog } from '../core/dialogs.svelte.ts';
  import { useShortcuts } from '../core/shortcuts.svelte.ts';
  import PictureChoice from './PictureChoice.svelte';
  import { kindOf, titleOf, viewing } from './state.svelte.ts';
  import Study from './Study.svelte';
  import StudyDialog from './StudyDialog.svelte';

  let { chipId, complex, children }: { chipId: number; complex: boolean; children: Snippet } = $props();

  const kind = $derived(kindOf(complex));
  const id = $derived(chipId);
  const subject = $derived({ chipId: id });
  const shown = $derived(viewing().inInspector ?? complex);
  const show = (wanted: boolean): boolean => (viewing().inInspector = wanted);
  const open = (): Promise<unknown> => openDialog(StudyDialog, { subject, kind });

  useShortcuts('Scattering centres and bright points', [
    { keys: 's', title: 'Show or hide them', run: () => show(!shown) },
    { keys: 'o', title: 'Open them at full size, or beside the pinned chip', run: open },
  ]);
</script>

<div class="row choice">
  <Segmented
    label="View"
    options={[
      [false, 'Chip'],
      [true, titleOf(kind)],
    ]}
    bind:value={() => shown, show}
  />
  <button type="button" class="icon" title="Open the {titleOf(kind).toLowerCase()} at full size (O)" onclick={open}>
    <Maximize2 size={15} />
  </button>
</div>
{#if shown}
  <Study {subject} layout="side" meanwhile={children}><PictureChoice /></Study>
{:else}
  {@render children()}
{/if}

<style>
  .choice > :global(:first-child) {
    flex: 1;
  }
</style>
