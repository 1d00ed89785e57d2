<!-- @component What the analyst knows of imagery whose files leave it unsaid. -->
<script lang="ts">
  import type { ReadOptions } from '../../src-preload/shared/terms.ts';
  import GeometryForm from './GeometryForm.svelte';

  let { options = $bindable() }: { options: ReadOptions } = $props();
</script>

<div class="fields">
  <GeometryForm given={options.geometry ?? {}} onchange={(geometry) => (options = { ...options, geometry })} />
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
    grid-template-columns: 2fr 1fr;
    align-items: start;
    gap: 16px;
  }
</style>
