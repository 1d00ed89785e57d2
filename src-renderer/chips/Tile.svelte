<!-- @component One chip in the grid. A label is upright and has its colour; the model's answer is italic. -->
<script lang="ts">
  import Flag from '@lucide/svelte/icons/flag';
  import ClassName from '../components/ClassName.svelte';
  import GreyImage from '../components/GreyImage.svelte';
  import ShortName from '../components/ShortName.svelte';
  import { classes } from '../core/classes.svelte.ts';
  import { DECISION_WORDS } from '../labelling/words.ts';
  import { useAnswers } from './answers.ts';
  import { thumbnails } from './tiles.ts';

  let { id }: { id: number } = $props();

  const { summaries, evaluation } = useAnswers();
  const image = $derived(thumbnails().get(id));
  const summary = $derived(summaries.get(id));
  const labelClass = $derived(classes.byId.get(summary?.classId ?? NaN));
  const label = $derived(labelClass?.name);
  const answer = $derived(summary?.answer);
</script>

<div class="picture">
  {#if image}<GreyImage {image} />{/if}
  {#if summary?.role === 'test'}
    <span class="mark role">test</span>
  {:else if summary?.how === 'accepted' && !summary.role}
    <span class="mark role truncate">accepted</span>
  {:else if summary?.decision === 'open' && answer?.possibly}
    <span class="mark role truncate">possibly</span>
  {/if}
  {#if summary?.flag}
    <span class="mark flag"><Flag size={11} /><span class="visually-hidden">{summary.flag}</span></span>
  {/if}
  {#if label && answer && answer.label !== label && (evaluation ?? labelClass?.inLiveModel)}
    <em class="mark other">
      <span class="visually-hidden">model says</span>
      <ShortName name={answer.label ?? 'unknown'} />
    </em>
  {/if}
</div>
<div class="caption">
  {#if label}
    <ClassName name={label} />
  {:else if summary && summary.decision !== 'open'}
    <span class="muted truncate">{DECISION_WORDS[summary.decision]}</span>
  {:else if answer?.label}
    <em class="muted"><ShortName name={answer.label} />?</em>
  {:else if answer?.possibly}
    <em class="accent"><ShortName name={answer.possibly} />?</em>
  {:else if answer}
    <em class="warn truncate">unknown</em>
  {:else if summary}
    <span class="muted truncate">No label</span>
  {:else}
    <span class="visually-hidden">Loading</span>
  {/if}
</div>

<style>
  .picture {
    position: relative;
    aspect-ratio: 1;
    background: #000;
  }
  .caption {
    display: flex;
    align-items: center;
    height: 22px;
    padding: 0 6px;
    font-size: 11px;
  }
  em:not(.truncate) {
    display: flex;
    min-width: 0;
  }
  em {
    padding-right: 2px;
  }
  .mark {
    position: absolute;
    max-width: calc(100% - 6px);
    padding: 0 4px;
    border-radius: 3px;
    background: #000c;
    font-size: 10px;
  }
  .role {
    top: 3px;
    right: 3px;
    color: #d0d7e1;
  }
  .flag {
    top: 3px;
    left: 3px;
    display: flex;
    padding: 3px;
    color: #ffa580;
  }
  .other {
    bottom: 3px;
    left: 3px;
    color: #ffa580;
  }
</style>
