<!-- @component A model's prediction for a chip, and how well its best classes reconstruct the chip. -->
<script lang="ts">
  import type { ChipDetails } from '../../src-preload/contract/chips.ts';
  import ClassName from '../components/ClassName.svelte';
  import GreyImage from '../components/GreyImage.svelte';
  import Notice from '../components/Notice.svelte';
  import { api } from '../core/api.ts';
  import { percent, signed } from '../../src-preload/shared/words.ts';
  import { classes } from '../core/classes.svelte.ts';
  import { query } from '../core/query.svelte.ts';
  import { useAnswers } from './answers.ts';

  const PICTURES = [
    ['window', 'Aligned'],
    ['reconstruction', 'Reconstruction'],
    ['residual', 'Residual'],
  ] as const;

  let { chip }: { chip: ChipDetails } = $props();

  const { evaluation } = useAnswers();
  const { id, answer } = $derived(chip);
  const explanation = query(async () => {
    const asked = id;
    return { id: asked, best: await api.chips.explain({ id: asked, evaluationId: evaluation?.id }) };
  });
</script>

<section class="stack">
  <div class="row">
    <h3 class="eyebrow grow">{evaluation ? `Model v${evaluation.version}` : 'Live model'}</h3>
    {#if !answer}
      <span class="muted">Not scored yet</span>
    {:else if answer.possibly}
      <span class="badge accent">possibly</span><ClassName name={answer.possibly} />
    {:else if answer.label === null}
      <span class="badge warn">unknown</span>
    {:else}
      <ClassName name={answer.label} />
    {/if}
  </div>
  {#if answer}
    <p class="small muted">
      Known score {signed(answer.known, 2)}; below 0 is unknown.
      {#if classes.byName.get(answer.best)?.retired}Its best class, {answer.best}, is retired.{/if}
      {#if classes.byName.get(answer.possibly ?? '')?.provisional}{answer.possibly} has too few chips to be sure of this one.{/if}
      {#if chip.trainedOn}The model learned from this chip, so its answer proves nothing.{/if}
    </p>
  {/if}
  {#if explanation.error}<Notice tone="bad">{explanation.error}</Notice>{/if}
  <div class={['stack', { overtaken: explanation.value?.id !== id }]}>
    {#each explanation.value?.best ?? [] as match, rank (rank)}
      <div class="match">
        <div class="row score">
          <span class="grow row"><ClassName name={match.name} /></span>
          <span class="number" title="Confidence">{percent(match.probability)}</span>
        </div>
        {#each PICTURES as [picture, title] (picture)}
          <figure>
            <div class="picture"><GreyImage image={match[picture]} alt="{title}, for {match.name}" /></div>
            {#if rank === 0}<figcaption class="muted">{title}</figcaption>{/if}
          </figure>
        {/each}
      </div>
    {/each}
  </div>
</section>

<style>
  .match {
    display: grid;
    grid-template-columns: repeat(3, minmax(0, 1fr));
    gap: 4px;
  }
  .score {
    grid-column: 1 / -1;
  }
  .picture {
    aspect-ratio: 1;
    overflow: hidden;
    border-radius: 3px;
  }
  figcaption {
    font-size: 11px;
    text-align: center;
  }
  /* Another chip's pictures must not pass for this one's. They keep their room, so that the panel does not jump. */
  .overtaken {
    visibility: hidden;
  }
</style>
