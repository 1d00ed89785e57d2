<!-- @component What the analyst says of a geometry. An empty field shows what holds without it, and a stated one is fixed. -->
<script lang="ts">
  import { AXES } from '../../src-preload/shared/constants.ts';
  import { angleOf, directionAt } from '../../src-preload/shared/geometry.ts';
  import { GEOMETRY_CHOICES, geometryFacts, ORIGIN_MEANINGS } from '../../src-preload/shared/geometry-words.ts';
  import type { Geometry, ResolvedGeometry } from '../../src-preload/shared/terms.ts';

  interface Props {
    given: Geometry;
    /** What holds where nothing is given. Left out, it is not known yet, or differs from chip to chip. */
    known?: ResolvedGeometry;
    /** What an empty field means without `known`. */
    blank?: string;
    onchange: (given: Geometry) => void;
  }

  let { given, known, blank = 'From the files', onchange }: Props = $props();
  const id = $props.id();
  const UNITS: Partial<Record<keyof Geometry, string>> = {
    rangeDirection: ' (°)',
    spacingM: ' (m)',
    depressionDeg: ' (°)',
  };

  function set(change: Geometry): void {
    onchange(Object.fromEntries(Object.entries({ ...given, ...change }).filter(([, value]) => value !== undefined)));
  }

  /** An emptied field takes back what was given. */
  function whenValid(field: keyof Geometry, valueOf: (typed: number) => unknown) {
    return ({ currentTarget: input }: { currentTarget: HTMLInputElement }): void => {
      if (input.reportValidity()) set({ [field]: input.value ? valueOf(input.valueAsNumber) : undefined });
    };
  }
</script>

<div class="form small">
  {#each geometryFacts(known ?? { geometry: {}, origins: {} }) as { field, title, text, origin } (field)}
    {const placeholder = $derived(known ? `${text} (${origin})` : blank)}
    {const label = $derived(title + (UNITS[field] ?? ''))}
    {#if origin === 'stated'}
      <span class="muted">{title}</span>
      <div class="value">{text} <span class="badge" title={ORIGIN_MEANINGS.stated}>stated</span></div>
    {:else}
      <label class="muted" for="{id}-{field}">{label}</label>
      <div class="value">
        {#if field === 'rangeDirection'}
          <input
            id="{id}-{field}"
            type="number"
            step="any"
            list="{id}-axes"
            title="The way in which shadows fall, in degrees clockwise from up"
            {placeholder}
            value={given.rangeDirection === undefined ? '' : angleOf(given.rangeDirection)}
            onchange={whenValid(field, directionAt)}
          />
          <datalist id="{id}-axes">
            {#each AXES as axis (axis)}<option value={angleOf(axis)}>Shadows fall {axis}</option>{/each}
          </datalist>
        {:else if field === 'spacingM'}
          <!-- One figure alone means square pixels. -->
          {const isSquare = $derived(given.spacingM?.x === given.spacingM?.y)}
          <input
            id="{id}-{field}"
            type="number"
            min="0.001"
            step="any"
            title="Between columns"
            {placeholder}
            value={given.spacingM?.x}
            onchange={whenValid(field, (x) => ({ x, y: isSquare ? x : given.spacingM?.y }))}
          />
          {#if given.spacingM}
            ×
            <input
              type="number"
              min="0.001"
              step="any"
              aria-label="Spacing between rows (m)"
              title="Between rows"
              value={given.spacingM.y}
              onchange={whenValid(field, (y) => ({ ...given.spacingM, y }))}
            />
          {/if}
        {:else if field === 'depressionDeg'}
          <input
            id="{id}-{field}"
            type="number"
            min="0.1"
            max="89.9"
            step="any"
            {placeholder}
            value={given.depressionDeg}
            onchange={whenValid(field, Number)}
          />
        {:else}
          <select
            id="{id}-{field}"
            class={{ muted: !given[field] }}
            value={given[field] ?? ''}
            onchange={({ currentTarget }) => set({ [field]: currentTarget.value || undefined })}
          >
            <option value="">{placeholder}</option>
            {#each Object.entries(GEOMETRY_CHOICES[field]) as [value, word] (value)}<option {value}>
                {word}
              </option>{/each}
          </select>
        {/if}
      </div>
    {/if}
  {/each}
</div>

<style>
  .form {
    display: grid;
    grid-template-columns: max-content minmax(0, 1fr);
    align-items: center;
    gap: 4px 10px;
  }
  .value {
    display: flex;
    align-items: center;
    gap: 6px;
    min-height: var(--control-height);
  }
  input,
  select {
    flex: 1;
    min-width: 0;
  }
</style>
