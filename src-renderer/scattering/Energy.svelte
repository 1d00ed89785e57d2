<!-- @component The energy that the centres explain, beside the share that is clutter and so out of their reach. -->
<script lang="ts">
  import type { Scattering } from '../../src-preload/shared/terms.ts';
  import { percent } from '../../src-preload/shared/words.ts';

  let { found }: { found: Scattering } = $props();

  const { explained, clutterShare } = $derived(found);
</script>

<div role="group" aria-label="Energy" title="Shares of the energy in the central 64 × 64 pixels">
  <div class="row small">
    <span class="grow"><strong>{percent(explained)}</strong> explained</span>
    <span class="muted">{percent(clutterShare)} clutter</span>
  </div>
  <div class="bar">
    <span style:width={percent(explained)} style:background="var(--accent)"></span>
    <span style:width={percent(Math.min(clutterShare, 1 - explained))} style:background="var(--text-faint)"></span>
  </div>
</div>

<style>
  .bar {
    display: flex;
    justify-content: space-between;
    height: 6px;
    margin-top: 3px;
    overflow: hidden;
    border-radius: 3px;
    background: var(--raised);
  }
</style>
