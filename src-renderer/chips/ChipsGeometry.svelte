<!-- @component The geometry that some chips have now, each value with its origin, and what the analyst gives them. -->
<script lang="ts">
  import { flatRollup, group, sort, sum } from 'd3';
  import type { ChipFilter } from '../../src-preload/contract/chips.ts';
  import { geometryFacts, ORIGIN_MEANINGS } from '../../src-preload/shared/geometry-words.ts';
  import type { Geometry } from '../../src-preload/shared/terms.ts';
  import { count, counted } from '../../src-preload/shared/words.ts';
  import GeometryForm from '../components/GeometryForm.svelte';
  import Notice from '../components/Notice.svelte';
  import { api } from '../core/api.ts';
  import { query } from '../core/query.svelte.ts';

  const MOST_VALUES = 3;

  let { filter, given = $bindable() }: { filter: ChipFilter; given: Geometry } = $props();

  const kinds = query(() => api.geometry.ofChips(filter));
  const facts = $derived(
    (kinds.value ?? []).flatMap((kind) => geometryFacts(kind).map((fact) => ({ ...fact, chips: kind.chips }))),
  );
  const fields = $derived(
    [...group(facts, ({ title }) => title)].map(([title, own]) => {
      const values = flatRollup(
        own,
        (same) => sum(same, ({ chips }) => chips),
        ({ text }) => text,
        ({ origin }) => origin,
      );
      return { title, values: sort(values, ([, , chips]) => -chips) };
    }),
  );
  const differ = $derived(fields.some(({ values }) => values.length > 1));
</script>

<div class="stack">
  {#if kinds.error}<Notice tone="bad">{kinds.error}</Notice>{/if}
  {#if differ}
    <dl class="small" aria-label="Present geometry">
      {#each fields as { title, values } (title)}
        <dt>{title}</dt>
        <dd>
          {#each values.slice(0, MOST_VALUES) as [text, origin, chips] (text + origin)}
            <div>
              {text}
              <span class="badge" title={ORIGIN_MEANINGS[origin]}>{origin}</span>
              {#if values.length > 1}<span class="muted">{counted(chips, 'chip')}</span>{/if}
            </div>
          {/each}
          {#if values.length > MOST_VALUES}<div class="muted">and {count(values.length - MOST_VALUES)} more</div>{/if}
        </dd>
      {/each}
    </dl>
  {/if}
  {#if kinds.value}
    <GeometryForm
      {given}
      known={differ ? undefined : kinds.value[0]}
      blank="Unchanged"
      onchange={(next) => (given = next)}
    />
  {/if}
  <p class="small muted">An empty field stays as it is, and so does whatever a chip's file states.</p>
</div>
