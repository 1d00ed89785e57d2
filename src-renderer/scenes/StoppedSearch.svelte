<script lang="ts">
  import { counted } from '../../src-preload/shared/words.ts';
  import { attempt } from '../core/toasts.svelte.ts';
  import type { ManyScenes } from './many-scenes.svelte.ts';
  import SideNote from './SideNote.svelte';

  let { many }: { many: ManyScenes } = $props();
</script>

{#if many.waiting.length > 0 && !many.isBusy}
  <SideNote text="A search was stopped with {counted(many.waiting.length, 'scene')} to go.">
    <button onclick={() => attempt(() => many.resume())}>Resume</button>
    <button class="quiet" onclick={() => attempt(() => many.abandon())}>Drop it</button>
  </SideNote>
{/if}
