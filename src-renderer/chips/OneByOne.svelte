<!-- @component One large chip, the answers that one key gives, and the chips before and after it. -->
<script lang="ts">
  import ClassName from '../components/ClassName.svelte';
  import GreyImage from '../components/GreyImage.svelte';
  import ShortName from '../components/ShortName.svelte';
  import { classes } from '../core/classes.svelte.ts';
  import { percent } from '../../src-preload/shared/words.ts';
  import { useShortcuts } from '../core/shortcuts.svelte.ts';
  import { classKey } from '../labelling/keys.ts';
  import { DECISION_WORDS } from '../labelling/words.ts';
  import { useAnswers } from './answers.ts';
  import type { Labeller } from './labeller.ts';
  import type { Selection } from './selection.svelte.ts';
  import Tile from './Tile.svelte';
  import { pictures, thumbnails } from './tiles.ts';

  const FILM_PITCH_PX = 78;

  /** So many large pictures are ready ahead, so that a quick hand never waits for one. */
  const READY_AHEAD = 3;

  let { ids, selection, labeller }: { ids: number[]; selection: Selection; labeller: Labeller } = $props();

  const { summaries, accepting } = useAnswers();
  let filmWidth = $state(0);
  const id = $derived(ids[selection.cursor]);
  const first = $derived(Math.max(selection.cursor - 1, 0));
  const film = $derived(ids.slice(first, first + Math.max(Math.floor(filmWidth / FILM_PITCH_PX), 2)));
  const picture = $derived(pictures().get(id));
  const summary = $derived(summaries.get(id));
  const answer = $derived(summary?.answer);
  const offered = $derived(summary?.decision === 'open' && (answer?.label ?? answer?.possibly));
  const label = $derived(classes.byId.get(summary?.classId ?? NaN)?.name);

  $effect(() => {
    pictures().want(ids.slice(selection.cursor, selection.cursor + READY_AHEAD + 1));
    thumbnails().want(film);
    summaries.want(film);
  });

  const step = (by: number) => () => selection.only(selection.cursor + by);
  useShortcuts('Selecting chips', [
    { keys: ['ArrowRight', 'ArrowDown'], title: 'Skip to the next', repeats: true, run: step(1) },
    { keys: ['ArrowLeft', 'ArrowUp'], title: 'Go back', repeats: true, run: step(-1) },
    { keys: 'Home', title: 'First', run: step(-Infinity) },
    { keys: 'End', title: 'Last', run: step(Infinity) },
  ]);
</script>

{#snippet choice(key: string, title: string, onclick: () => unknown, disabled = false)}
  <button type="button" class="item" data-repeats={key === '→' || undefined} {disabled} {onclick}>
    <kbd aria-hidden="true">{key}</kbd><span class="truncate">{title}</span>
  </button>
{/snippet}

<section class="one" aria-label="One by one">
  <ol class="film" aria-label="Queue" bind:clientWidth={filmWidth}>
    {#each film as other, index (other)}
      <li aria-current={other === id} style:width="{FILM_PITCH_PX - 6}px">
        <button type="button" tabindex="-1" onclick={() => selection.only(first + index)}><Tile id={other} /></button>
      </li>
    {/each}
  </ol>
  <div class="picture">
    {#if picture}<GreyImage image={picture} alt="Chip {selection.cursor + 1} of {ids.length}" />{/if}
  </div>
  <div class="answers">
    <div class="standing" aria-live="polite">
      <h2 class="row">
        {#if label}
          <ClassName name={label} />
        {:else if summary && summary.decision !== 'open'}
          <span class="truncate">{DECISION_WORDS[summary.decision]}</span>
        {:else if answer?.possibly}
          <em class="accent">Possibly&nbsp;<ShortName name={answer.possibly} /></em>
        {:else if answer}
          <em class={{ warn: !answer.label }}>
            {#if answer.label}<ShortName name={answer.label} />?{:else}Unknown{/if}
          </em>
        {:else if summary}
          No label
        {/if}
      </h2>
      <p class="small muted truncate">
        {#if summary?.flag === 'conflicting'}
          Imported under two labels
        {:else if answer?.label}
          {label ? `Predicted ${answer.label}` : 'Predicted'}, confidence {percent(answer.confidence, 0)}
        {:else if answer?.possibly && !label}
          Either answer teaches it
        {:else if answer}
          {label ? 'Predicted unknown' : `Nearest: ${answer.best}`}
        {/if}
      </p>
    </div>
    <div class="choices">
      <!-- These two are always there, so that no class moves under the pointer. -->
      {#if answer?.possibly && offered}
        {@render choice('Y', `Yes, ${offered}`, () => labeller.apply({ kind: 'affirm' }))}
      {:else}
        {@render choice('A', 'Accept the prediction', () => labeller.apply(accepting()), !offered)}
      {/if}
      {@render choice('⇧X', `Not ${offered || 'that class'}`, () => labeller.apply({ kind: 'rule-out' }), !offered)}
      {#each classes.all.filter(classKey).toSorted((a, b) => a.key! - b.key!) as entry (entry.id)}
        <button type="button" class="item" onclick={() => labeller.apply({ kind: 'label', name: entry.name })}>
          <kbd aria-hidden="true">{classKey(entry)}</kbd><ClassName name={entry.name} />
        </button>
      {/each}
      {@render choice('L', 'Another class…', () => labeller.chooseLabel())}
      {@render choice('U', 'Unsure', () => labeller.apply({ kind: 'mark', decision: 'unsure' }))}
      {@render choice('X', 'Not a target', () => labeller.apply({ kind: 'mark', decision: 'not-target' }))}
      {@render choice('→', 'Skip', step(1))}
      {#if label ?? summary?.flag}{@render choice('K', 'Keep the label', () =>
          labeller.apply({ kind: 'confirm' }),
        )}{/if}
    </div>
  </div>
</section>

<style>
  .one {
    display: grid;
    flex: 1;
    grid-template: auto minmax(0, 1fr) / minmax(0, 1fr) clamp(180px, 13vw, 280px);
    gap: 10px;
    min-height: 0;
    padding: 10px;
  }
  .picture {
    overflow: hidden;
    border-radius: 4px;
    background: #000;
  }
  .answers {
    display: flex;
    flex-direction: column;
  }
  .standing {
    flex: none;
    height: 50px;
    padding: 0 8px;
  }
  h2 {
    height: 26px;
    font-size: 17px;
  }
  em {
    display: flex;
    min-width: 0;
    padding-right: 3px;
  }
  .choices {
    overflow: auto;
  }
  .choices :global(kbd) {
    flex: none;
  }
  .choices :global(.item) {
    display: flex;
  }
  .film {
    display: flex;
    grid-column: 1 / -1;
    gap: 6px;
    height: 94px;
  }
  .film button {
    display: block;
    width: 100%;
    height: 100%;
    padding: 0;
    overflow: hidden;
    border: 0;
    border-radius: 4px;
    background: var(--panel);
    font-weight: 400;
  }
  [aria-current='true'] button {
    box-shadow: 0 0 0 2px var(--accent);
  }
</style>
