<!-- @component A confusion matrix: true classes down, answers across. Arrows move in it, and Enter opens a cell. -->
<script lang="ts">
  import { max } from 'd3';
  import type { Evaluation } from '../../src-preload/contract/models.ts';
  import ClassName from '../components/ClassName.svelte';
  import ShortName from '../components/ShortName.svelte';
  import { percent } from '../../src-preload/shared/words.ts';
  import { preferences } from '../core/preferences.svelte.ts';
  import { shadeOf } from '../../src-preload/shared/evaluation/shades.ts';
  import { apartFrom, wholePercent, type Cell } from '../../src-preload/shared/evaluation/matrix-cells.ts';
  import { inFull, measureOf } from '../../src-preload/shared/evaluation/wording.ts';

  interface Props {
    title: string;
    evaluation: Evaluation;
    cells: (Cell | undefined)[][];
    /** The places in `evaluation.classes` that are shown. */
    rows: number[];
    /** Whether recall and precision stand at the edges. */
    margins: boolean;
    onopen: (row: number, column: number) => void;
  }

  let { title, evaluation, cells, rows, margins, onopen }: Props = $props();

  /** Cells never get too small for their numbers: a large matrix scrolls under its headings instead. */
  const CELL_PX = { least: 24, most: 54, perCharacter: 6.5 };
  const RECALL_PX = 82;

  let width = $state(0);
  let active = $state.raw({ row: 0, column: 0 });

  const { classes } = $derived(evaluation);
  const columns = $derived([...rows, classes.length]);
  const longestName = $derived(max(rows, (row) => classes[row].name.length) ?? 0);
  const namesPx = $derived(Math.min(150, Math.max(66, 30 + longestName * 7)));
  const cellPx = $derived.by(() => {
    const longestText = max(cells.flat(), (cell) => cell?.text.length) ?? 0;
    const fitting = Math.floor((width - namesPx - RECALL_PX) / columns.length);
    return Math.max(CELL_PX.least, longestText * CELL_PX.perCharacter + 4, Math.min(CELL_PX.most, fitting));
  });
  const unknown = $derived(apartFrom(classes, 'unknown'));
  const upright = $derived(Math.max(longestName, unknown.length) * CELL_PX.perCharacter < cellPx);
  const stop = $derived(active.row < rows.length && active.column < columns.length ? active : { row: 0, column: 0 });

  function placeOf({ target }: Event): typeof active | undefined {
    const cell = (target as HTMLElement).closest<HTMLTableCellElement>('td.cell');
    const line = cell?.closest('tr');
    return cell && line ? { row: line.sectionRowIndex, column: cell.cellIndex - 1 } : undefined;
  }

  function open(event: Event): void {
    const place = placeOf(event);
    if (place) onopen(rows[place.row], columns[place.column]);
  }

  function onkeydown(event: KeyboardEvent & { currentTarget: HTMLTableElement }): void {
    const { row, column } = stop;
    const next = {
      ArrowUp: [row - 1, column],
      ArrowDown: [row + 1, column],
      ArrowLeft: [row, column - 1],
      ArrowRight: [row, column + 1],
      Home: [row, 0],
      End: [row, columns.length - 1],
    }[event.key];
    if (next) event.currentTarget.tBodies[0].rows[next[0]]?.querySelectorAll<HTMLElement>('.cell')[next[1]]?.focus();
    else if (event.key === 'Enter' || event.key === ' ') open(event);
    else return;
    event.preventDefault();
  }
</script>

<div class="frame" bind:clientWidth={width} style:--cell="{cellPx}px" style:--names="{namesPx}px">
  <table
    role="grid"
    aria-label={title}
    class={{ roomy: cellPx >= 36 }}
    style:width="{namesPx + columns.length * cellPx + RECALL_PX}px"
    onclick={open}
    {onkeydown}
    onfocusin={(event) => (active = placeOf(event) ?? active)}
  >
    <thead class={{ upright }}>
      <tr>
        <th class="names" scope="col">True class</th>
        {#each rows as column (column)}
          <th class="answer" scope="col" title={classes[column].name}>
            <span class="name"><ShortName name={classes[column].name} /></span>
          </th>
        {/each}
        <th class="answer" scope="col"><em class="name">{unknown}</em></th>
        {#if margins}<th class="recall" scope="col">Recall</th>{:else}<td></td>{/if}
      </tr>
    </thead>
    <tbody>
      {#each rows as row, y (row)}
        {const recall = $derived(measureOf(classes[row], 'recall'))}
        <tr>
          <th class="names" scope="row"><ClassName name={classes[row].name} /></th>
          {#each columns as column, x (column)}
            {const cell = $derived(cells[row][column])}
            {const shade = $derived(cell && shadeOf(cell, preferences.theme))}
            <td
              class={['cell', { diagonal: x === y }]}
              tabindex={stop.row === y && stop.column === x ? 0 : -1}
              title={cell?.title}
              aria-label={cell?.title}
              style:background={shade?.fill}
              style:color={shade?.ink}
            >
              {cell?.text}
            </td>
          {/each}
          {#if margins && typeof recall === 'string'}
            <td class={['recall', classes[row].inModel ? 'warn' : 'muted']}>{recall}</td>
          {:else if margins && typeof recall !== 'string'}
            <td class="recall" title={inFull(recall)}>
              {classes[row].crossValidated ? '† ' : ''}{percent(recall.value)}
            </td>
          {/if}
        </tr>
      {/each}
    </tbody>
    {#if margins}
      <tfoot>
        <tr>
          <th class="names muted" scope="row">Precision %</th>
          {#each rows as column (column)}
            {const precision = $derived(measureOf(classes[column], 'precision'))}
            {#if typeof precision === 'string'}
              <td class="muted" title={precision}>–</td>
            {:else}
              <td title={inFull(precision)}>{wholePercent(precision.value)}</td>
            {/if}
          {/each}
          <td></td><td class="recall"></td>
        </tr>
      </tfoot>
    {/if}
  </table>
</div>

<style>
  .frame {
    max-height: 78vh;
    overflow: auto;
    scroll-padding: 100px 80px 30px var(--names);
  }
  table {
    border-collapse: separate;
    border-spacing: 0;
    table-layout: fixed;
    font-size: 10.5px;
    font-variant-numeric: tabular-nums;
  }
  .roomy tbody {
    font-size: 12px;
  }
  th,
  td {
    padding: 0;
    border: 0;
    background: var(--panel);
    text-align: center;
    white-space: nowrap;
  }
  thead,
  tfoot {
    position: sticky;
    z-index: 1;
    top: 0;
    bottom: 0;
  }
  thead th {
    padding-bottom: 4px;
    font-size: 11px;
    vertical-align: bottom;
  }
  tfoot tr {
    height: 24px;
  }
  .names {
    position: sticky;
    left: 0;
    width: var(--names);
    padding-right: 6px;
    font-size: 11px;
    text-align: left;
  }
  .answer {
    width: var(--cell);
    color: var(--text);
  }
  .answer .name {
    display: inline-flex;
    max-inline-size: 100%;
  }
  thead:not(.upright) .answer .name {
    max-height: 96px;
    overflow: hidden;
    text-overflow: ellipsis;
    vertical-align: bottom;
    writing-mode: sideways-lr;
  }
  .recall {
    position: sticky;
    right: 0;
    font-size: 11px;
    text-align: right;
  }
  tbody td.cell {
    height: min(var(--cell), 38px);
    border: 1px solid var(--panel);
    border-radius: 3px;
    background: var(--canvas);
    cursor: pointer;
  }
  tbody td.diagonal {
    background: var(--hover);
  }
  .cell:hover,
  .cell:focus-visible {
    outline: 2px solid var(--text);
    outline-offset: -2px;
  }
  tbody tr:is(:hover, :focus-within) .names {
    color: var(--accent);
  }
</style>
