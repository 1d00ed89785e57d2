<script lang="ts">
  import { MARK_COLOURS } from '../../src-preload/shared/scatterer-marks.ts';
  import type { Scatterer, Scattering } from '../../src-preload/shared/terms.ts';
  import { titleOf } from './state.svelte.ts';

  interface Column {
    title: string;
    meaning: string;
    text: (centre: Scatterer) => string | undefined;
    /** Whether there is room for it in a side panel. */
    brief?: true;
  }

  const COLUMNS: Column[] = [
    { title: 'x', meaning: 'The column, in pixels', text: ({ x }) => x.toFixed(1), brief: true },
    { title: 'y', meaning: 'The row, in pixels', text: ({ y }) => y.toFixed(1), brief: true },
    {
      title: 'dB',
      meaning: 'The peak of its own image',
      text: ({ amplitude }) => (20 * Math.log10(amplitude)).toFixed(1),
      brief: true,
    },
    {
      title: 'Length m',
      meaning: 'The length of a line',
      text: ({ lengthM }) => (lengthM > 0 ? lengthM.toFixed(2) : undefined),
      brief: true,
    },
    {
      title: 'Turn °',
      meaning: "A line's orientation, clockwise from cross-range",
      text: ({ orientationDeg }) => orientationDeg?.toFixed(2),
    },
    { title: 'Phase °', meaning: 'The phase of its complex amplitude', text: ({ phaseDeg }) => phaseDeg?.toFixed(0) },
    {
      title: 'γ ns',
      meaning: "A point's aspect dependence",
      text: ({ gammaS }) => (gammaS === null ? undefined : (gammaS * 1e9).toFixed(2)),
    },
    { title: 'α', meaning: 'Its frequency dependence', text: ({ alpha }) => alpha?.toFixed(2) },
  ];

  let { found, brief, hovered = $bindable() }: { found: Scattering; brief: boolean; hovered?: number } = $props();

  const columns = $derived(COLUMNS.filter((column) => (column.brief || !brief) && found.centres.some(column.text)));
  let scroller: HTMLElement;

  function step(event: KeyboardEvent): void {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!by) return;
    event.preventDefault();
    hovered = Math.min(Math.max((hovered ?? -1) + by, 0), found.centres.length - 1);
  }

  // Only the table scrolls: scrollIntoView would also move the picture from under the pointer.
  $effect(() => {
    const row = hovered !== undefined && scroller.querySelectorAll<HTMLElement>('tbody tr')[hovered];
    if (row && !scroller.matches(':hover')) scroller.scrollTop = row.offsetTop - scroller.clientHeight / 2;
  });
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions (it scrolls, and its arrow keys stand in for the pointer) -->
<div
  bind:this={scroller}
  class="small"
  role="group"
  aria-label="Table: the arrow keys light each row's mark"
  tabindex="0"
  onkeydown={step}
  onblur={() => (hovered = undefined)}
>
  <table aria-label={titleOf(found.kind)}>
    <thead>
      <tr>
        <th>No.</th>
        {#each columns as { title, meaning } (title)}<th class="number" title={meaning}>{title}</th>{/each}
      </tr>
    </thead>
    <tbody onpointerleave={() => (hovered = undefined)}>
      {#each found.centres as centre, index (index)}
        {const shape = $derived(centre.ends ? 'line' : 'point')}
        <tr class={{ lit: hovered === index, muted: !centre.aboveClutter }} onpointerenter={() => (hovered = index)}>
          <th scope="row">
            <span class={shape} style:color={MARK_COLOURS[shape]} role="img" aria-label={shape}></span>{index + 1}
          </th>
          {#each columns as { title, text } (title)}<td class="number">{text(centre)}</td>{/each}
        </tr>
      {/each}
    </tbody>
  </table>
</div>

<style>
  div {
    position: relative;
    flex: 1;
    min-height: 0;
    overflow: auto;
  }
  th,
  td {
    padding: 2px 5px;
    white-space: nowrap;
  }
  thead th {
    position: sticky;
    top: 0;
    background: var(--panel);
  }
  .lit {
    background: var(--accent-soft);
  }
  span {
    display: inline-block;
    width: 9px;
    margin-right: 7px;
    border: 1.5px solid;
    border-radius: 5px;
    vertical-align: middle;
  }
  .point {
    height: 9px;
  }
</style>
