<!-- @component All that is known of one chip. -->
<script lang="ts">
  import ClassName from '../components/ClassName.svelte';
  import GreyImage from '../components/GreyImage.svelte';
  import Notice from '../components/Notice.svelte';
  import { api } from '../core/api.ts';
  import { classes } from '../core/classes.svelte.ts';
  import { fileName } from '../core/format.ts';
  import { query } from '../core/query.svelte.ts';
  import { status } from '../core/status.svelte.ts';
  import ChipScatterers from '../scattering/ChipScatterers.svelte';
  import { change } from '../labelling/commands.ts';
  import Provenance from '../labelling/Provenance.svelte';
  import { DECISION_WORDS } from '../labelling/words.ts';
  import { useAnswers } from './answers.ts';
  import ChipFacts from './ChipFacts.svelte';
  import LabelDoubt from './LabelDoubt.svelte';
  import ModelAnswer from './ModelAnswer.svelte';

  let { id }: { id: number } = $props();

  const { evaluation } = useAnswers();
  const details = query(() => api.chips.details({ id, evaluationId: evaluation?.id }));
  const chip = $derived(details.value);
  const label = $derived(classes.byId.get(chip?.classId ?? NaN));
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls, so the keyboard must reach it) -->
<section class="inspector" aria-label="Inspector" tabindex="0">
  {#if details.error}
    <Notice tone="bad">{details.error}</Notice>
  {:else if chip}
    <section class="stack">
      <div class="row">
        <h2 class="grow truncate" title={chip.source}>{fileName(chip.source)}</h2>
        {#if label}<ClassName name={label.name} />{:else}<span class="muted">
            {DECISION_WORDS[chip.decision]}
          </span>{/if}
        {#if chip.role}<span class="badge">{chip.role}</span>{/if}
      </div>
      <Provenance {...chip} />
      {#if chip.ruledOut.length > 0}<p class="small muted">Marked as not {chip.ruledOut.join(' or ')}</p>{/if}
      {#if chip.how === 'accepted' && !chip.role}
        <div class="row small">
          <span class="grow muted">The model does not learn from it.</span>
          <button type="button" title="Shift+T" onclick={() => change([chip.id], { kind: 'role', role: 'train' })}>
            Use for training
          </button>
        </div>
      {/if}
      <LabelDoubt {chip} />
      <ChipScatterers chipId={chip.id} complex={chip.complex}>
        <div class="picture"><GreyImage image={chip.image} alt="The whole chip" /></div>
      </ChipScatterers>
    </section>
    {#if evaluation ?? status.project?.live}<ModelAnswer {chip} />{/if}
    <ChipFacts {chip} />
  {/if}
</section>

<style>
  .inspector {
    display: flex;
    flex-direction: column;
    gap: 18px;
    padding: 12px 14px;
    overflow: hidden auto;
    border-left: 1px solid var(--line);
    background: var(--panel);
  }
  h2 {
    min-width: 40%;
    font-size: 13px;
  }
  .picture {
    height: clamp(160px, 28vh, 410px);
    overflow: hidden;
    border-radius: 4px;
    background: var(--canvas);
  }
</style>
