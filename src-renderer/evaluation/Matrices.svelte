<!-- @component A version's confusion matrix, beside the live model's where there is one to compare with. -->
<script lang="ts">
  import type { Evaluation } from '../../src-preload/contract/models.ts';
  import Segmented from '../components/Segmented.svelte';
  import { api } from '../core/api.ts';
  import { openDialog } from '../core/dialogs.svelte.ts';
  import { preferences } from '../core/preferences.svelte.ts';
  import ChipsDialog from './ChipsDialog.svelte';
  import Matrix from './Matrix.svelte';
  import {
    cellName,
    cellsOf,
    confusedClasses,
    differenceOf,
    MANY_CLASSES,
  } from '../../src-preload/shared/evaluation/matrix-cells.ts';
  import { CROSS_VALIDATED } from '../../src-preload/shared/evaluation/wording.ts';

  const GAP_PX = 20;

  let { title, evaluation, live }: { title: string; evaluation: Evaluation; live: Evaluation | null } = $props();

  let view = $state<'both' | 'difference'>('both');
  let errorsOnly = $state(true);
  let width = $state(0);

  const { classes } = $derived(evaluation);
  const confused = $derived(confusedClasses(live ? [evaluation, live] : [evaluation]));
  const canNarrow = $derived(classes.length > MANY_CLASSES && confused.length > 0 && confused.length < classes.length);
  const rows = $derived(canNarrow && errorsOnly ? confused : [...classes.keys()]);
  /** Names and recall, and the smallest cells that hold their numbers. */
  const leastPx = $derived(Math.max(340, 158 + (rows.length + 1) * 24));
  const allFit = $derived(width >= 3 * leastPx + 2 * GAP_PX);
  const titled = $derived([...(live ? [{ title: `Live v${live.version}`, of: live }] : []), { title, of: evaluation }]);

  function open(of: Evaluation, row: number, column: number): void {
    const cell = {
      evaluationId: of.id,
      comparedWith: of.comparedWith,
      truthId: classes[row].id,
      answerId: classes[column]?.id ?? null,
    };
    void openDialog(ChipsDialog, {
      title: `${cellName(of, row, column)} by v${of.version}`,
      evaluation: { id: of.id, version: of.version },
      list: () => api.chips.list({ cell }),
    });
  }
</script>

<section class="panel stack">
  <div class="row">
    <h3 class="grow">Confusion</h3>
    {#if canNarrow}
      <label class="row small">
        <input type="checkbox" bind:checked={errorsOnly} />Only the {confused.length} of {classes.length} classes with errors
      </label>
    {/if}
    {#if live && !allFit}<Segmented
        label="Matrices"
        options={[
          ['both', 'Side by side'],
          ['difference', 'Difference'],
        ]}
        bind:value={view}
      />
    {/if}
    <Segmented
      label="Cells"
      options={[
        [false, 'Counts'],
        [true, 'Row %'],
      ]}
      bind:value={preferences.rowShares}
    />
  </div>
  <div class="matrices" style:--least="{leastPx}px" style:column-gap="{GAP_PX}px" bind:clientWidth={width}>
    {#if allFit || !live || view === 'both'}
      {#each titled as { title, of } (title)}
        <figure>
          {#if live}<figcaption>{title}</figcaption>{/if}
          <Matrix
            {title}
            evaluation={of}
            {rows}
            cells={cellsOf(of, preferences.rowShares)}
            margins
            onopen={(row, column) => open(of, row, column)}
          />
        </figure>
      {/each}
    {/if}
    {#if live && (allFit || view === 'difference')}
      <figure>
        <figcaption>Candidate minus live <span class="muted">Blue is better, orange worse.</span></figcaption>
        <Matrix
          title="Difference"
          {evaluation}
          {rows}
          cells={differenceOf(evaluation, live, preferences.rowShares)}
          margins={false}
          onopen={(row, column) =>
            open(evaluation.counts[row][column] < live.counts[row][column] ? live : evaluation, row, column)}
        />
      </figure>
    {/if}
  </div>
  <p class="muted small">
    Columns are the model's answers. Click a cell to see its chips.
    {#if classes.some(({ crossValidated }) => crossValidated)}{CROSS_VALIDATED}{/if}
  </p>
</section>

<style>
  .matrices {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(100%, var(--least)), 1fr));
    row-gap: 16px;
  }
  figcaption {
    margin-bottom: 6px;
    font-weight: 500;
  }
  figcaption span {
    margin-left: 8px;
    font-weight: 400;
  }
</style>
