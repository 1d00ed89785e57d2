<!-- @component A strip of the chips whose answer changed, which opens them all. -->
<script lang="ts">
  import type { Evaluation } from '../../src-preload/contract/models.ts';
  import ClassName from '../components/ClassName.svelte';
  import GreyImage from '../components/GreyImage.svelte';
  import { api } from '../core/api.ts';
  import { classes } from '../core/classes.svelte.ts';
  import { openDialog } from '../core/dialogs.svelte.ts';
  import { counted } from '../../src-preload/shared/words.ts';
  import { query } from '../core/query.svelte.ts';
  import ChipsDialog from '../evaluation/ChipsDialog.svelte';

  /** Enough to fill the strip on a large screen. */
  const IN_STRIP = 24;

  let { title, ids, evaluation }: { title: string; ids: number[]; evaluation: Evaluation } = $props();

  const first = query(async () => {
    // Some may have been removed, and erased, since the evaluation.
    const asked = { ids: (await api.chips.list({ among: ids })).slice(0, IN_STRIP) };
    const [images, summaries] = await Promise.all([api.chips.thumbnails(asked), api.chips.summaries(asked)]);
    return summaries.map(({ id, classId }) => ({ id, classId, image: images[asked.ids.indexOf(id)] }));
  });

  const open = (): unknown => openDialog(ChipsDialog, { title, evaluation, list: () => Promise.resolve(ids) });
</script>

{#if ids.length > 0}
  <section class="panel stack">
    <div class="row">
      <h3 class="grow">{title}</h3>
      <button onclick={open}>Open {counted(ids.length, 'chip')}</button>
    </div>
    <ul>
      {#each first.value ?? [] as { id, classId, image } (id)}
        {const label = $derived(classes.byId.get(classId ?? NaN))}
        <li class="small">
          <div class="picture"><GreyImage {image} /></div>
          {#if label}<ClassName name={label.name} />{/if}
        </li>
      {/each}
    </ul>
  </section>
{/if}

<style>
  ul {
    display: grid;
    grid-template: 104px / repeat(auto-fill, 82px);
    grid-auto-rows: 104px;
    justify-content: space-between;
    gap: 6px;
    height: 104px;
    overflow: hidden;
  }
  .picture {
    height: 82px;
    margin-bottom: 3px;
  }
</style>
