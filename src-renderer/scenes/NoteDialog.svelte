<script lang="ts">
  import { untrack } from 'svelte';
  import { MAX_NOTE_LENGTH } from '../../src-preload/shared/constants.ts';
  import Dialog from '../components/Dialog.svelte';
  import type { Closable } from '../core/dialogs.svelte.ts';

  let { title, note, close }: Closable<string> & { title: string; note: string } = $props();
  let text = $state(untrack(() => note));

  function onkeydown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    if (!isTooLong) close(text);
  }

  // A limit on the field would cut pasted text short without a word.
  const isTooLong = $derived(text.length > MAX_NOTE_LENGTH);
</script>

<Dialog {title} {close} onsubmit={() => close(text)}>
  <textarea rows="4" aria-label="Note" data-autofocus bind:value={text} {onkeydown}></textarea>
  {#if isTooLong}
    <p class="small bad" role="alert">A note holds {MAX_NOTE_LENGTH} characters, and this has {text.length}.</p>
  {:else}
    <p class="small muted">It goes into every export. <kbd>Shift</kbd> + <kbd>Enter</kbd> starts a new line.</p>
  {/if}
  {#snippet actions()}
    <button type="button" onclick={() => close()}>Cancel</button>
    <button class="primary" disabled={isTooLong}>Save</button>
  {/snippet}
</Dialog>
