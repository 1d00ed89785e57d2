<!-- @component A chip's scatterers at full size, beside those of the pinned chip if there is one. -->
<script lang="ts">
  import Pin from '@lucide/svelte/icons/pin';
  import PinOff from '@lucide/svelte/icons/pin-off';
  import type { ScatterSubject } from '../../src-preload/contract/scatterers.ts';
  import type { Scattering } from '../../src-preload/shared/terms.ts';
  import Dialog from '../components/Dialog.svelte';
  import type { Closable } from '../core/dialogs.svelte.ts';
  import { toast } from '../core/toasts.svelte.ts';
  import PictureChoice from './PictureChoice.svelte';
  import { isSameSubject, titleOf, viewing } from './state.svelte.ts';
  import Study from './Study.svelte';

  let { subject, kind, close }: Closable & { subject: ScatterSubject; kind: Scattering['kind'] } = $props();

  const { pinned } = $derived(viewing());
  const other = $derived(isSameSubject(pinned, subject) ? undefined : pinned);

  function pin(): void {
    viewing().pinned = subject;
    close();
    toast('Pinned. Select another target and press O to see the two side by side.');
  }
</script>

<Dialog title={other ? 'Two targets side by side' : titleOf(kind)} size="full" {close}>
  <div class="toolbar">
    <PictureChoice withToggles />
    <span class="small muted grow truncate">
      <kbd>I</kbd> <kbd>R</kbd> <kbd>E</kbd> flip the picture, and <kbd>[</kbd> <kbd>]</kbd> change the count
    </span>
    {#if pinned}
      <button type="button" onclick={() => (viewing().pinned = undefined)}><PinOff size={14} />Unpin</button>
    {:else}
      <button type="button" onclick={pin}><Pin size={14} />Pin to compare</button>
    {/if}
  </div>
  <div class="studies">
    {#if other}<Study subject={other} layout="half" />{/if}
    <Study {subject} layout={other ? 'half' : 'wide'} />
  </div>
</Dialog>

<style>
  .studies {
    display: flex;
    flex: 1;
    gap: 24px;
    min-height: 0;
    padding: 14px 16px;
  }
</style>
