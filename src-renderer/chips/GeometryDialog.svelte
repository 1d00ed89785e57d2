<script lang="ts">
  import type { Geometry } from '../../src-preload/shared/terms.ts';
  import { counted } from '../../src-preload/shared/words.ts';
  import Dialog from '../components/Dialog.svelte';
  import type { Closable } from '../core/dialogs.svelte.ts';
  import { change } from '../labelling/commands.ts';
  import ChipsGeometry from './ChipsGeometry.svelte';

  let { ids, close }: { ids: number[] } & Closable = $props();

  let given = $state.raw<Geometry>({});

  async function save(geometry: Geometry | null): Promise<void> {
    if (await change(ids, { kind: 'geometry', geometry })) close();
  }
</script>

<Dialog title="Geometry of {counted(ids.length, 'chip')}" {close} onsubmit={() => save(given)}>
  <ChipsGeometry filter={{ among: ids }} bind:given />
  {#snippet actions()}
    <button type="button" class="quiet" title="Take back all that was set here" onclick={() => save(null)}>
      Reset
    </button>
    <span class="grow"></span>
    <button type="button" onclick={() => close()}>Cancel</button>
    <button class="primary">Save</button>
  {/snippet}
</Dialog>
