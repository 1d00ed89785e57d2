<!-- @component What the analyst knows of imagery whose files leave it unsaid. An empty field shows what is assumed. -->
<script lang="ts">
  import { ASSUMED_GEOMETRY } from '../../src-preload/shared/constants.ts';
  import type { Geometry, ReadOptions } from '../../src-preload/shared/terms.ts';
  import { GEOMETRY_CHOICES } from '../core/geometry.ts';

  let { options = $bindable() }: { options: ReadOptions } = $props();

  function set(change: Geometry): void {
    const given = Object.entries({ ...options.geometry, ...change }).filter(([, value]) => value !== undefined);
    options = { ...options, geometry: Object.fromEntries(given) };
  }

  const numberIn = (input: HTMLInputElement): number | undefined =>
    input.value && input.reportValidity() ? input.valueAsNumber : undefined;

  function setSpacing(metres: number | undefined): void {
    set({ spacingM: metres === undefined ? undefined : { x: metres, y: metres } });
  }
</script>

<div class="fields">
  {#each GEOMETRY_CHOICES as { field, title, words } (field)}
    <label class="field">
      {title}
      <select onchange={({ currentTarget }) => set({ [field]: currentTarget.value || undefined })}>
        <option value="">{words[ASSUMED_GEOMETRY[field]]} (assumed)</option>
        {#each Object.entries(words) as [value, word] (value)}<option {value}>{word}</option>{/each}
      </select>
    </label>
  {/each}
  <label class="field">
    Pixel spacing (m)
    <input
      type="number"
      min="0.001"
      step="any"
      placeholder="As each class (assumed)"
      onchange={({ currentTarget }) => setSpacing(numberIn(currentTarget))}
    />
  </label>
  <label class="field">
    Depression (°)
    <input
      type="number"
      min="0.1"
      max="89.9"
      step="any"
      placeholder="As each class (assumed)"
      onchange={({ currentTarget }) => set({ depressionDeg: numberIn(currentTarget) })}
    />
  </label>
  <label class="field">
    Band
    <input
      placeholder="Name, number or iq"
      onchange={({ currentTarget }) => (options = { ...options, band: currentTarget.value.trim() || undefined })}
    />
  </label>
</div>

<style>
  .fields {
    display: grid;
    grid-template-columns: repeat(3, 1fr);
    gap: 10px 12px;
  }
</style>
