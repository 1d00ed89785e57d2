<script lang="ts">
  import type { SceneSummary } from '../../src-preload/contract/scenes.ts';
  import Dialog from '../components/Dialog.svelte';
  import { api } from '../core/api.ts';
  import type { Closable } from '../core/dialogs.svelte.ts';
  import { fileName } from '../core/format.ts';

  let { scene, close }: { scene: SceneSummary } & Closable = $props();

  async function remove(): Promise<void> {
    await api.scenes.remove({ id: scene.id });
    close();
  }
</script>

<Dialog title="Remove {fileName(scene.path)}" {close} onsubmit={remove}>
  <p>
    The project forgets this scene, its detections and which of them were dismissed. The chips that were cut from it
    stay, with their labels, and the file is not touched.
  </p>
  {#snippet actions()}
    <button type="button" data-autofocus onclick={() => close()}>Cancel</button>
    <button class="primary">Remove</button>
  {/snippet}
</Dialog>
