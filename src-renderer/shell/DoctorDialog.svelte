<script lang="ts">
  import Dialog from '../components/Dialog.svelte';
  import Notice from '../components/Notice.svelte';
  import { api } from '../core/api.ts';
  import type { Closable } from '../core/dialogs.svelte.ts';
  import { query } from '../core/query.svelte.ts';

  let { close }: Closable = $props();
  const findings = query(() => api.app.doctor());
  const tones = { found: 'good', optional: 'muted', missing: 'bad' };
</script>

<Dialog title="What this machine has" size="medium" {close}>
  {#if findings.error}<Notice tone="bad">{findings.error}</Notice>{/if}
  <dl>
    {#each findings.value ?? [] as { name, state, detail, remedy } (name)}
      <dt>{name}</dt>
      <dd>
        <p class={tones[state]}>{detail}</p>
        {#if remedy}<p class="muted">{remedy}</p>{/if}
      </dd>
    {/each}
  </dl>
</Dialog>

<style>
  dl {
    display: grid;
    grid-template-columns: max-content 1fr;
    gap: 12px 24px;
    margin: 0;
  }
  dd {
    margin: 0;
    overflow-wrap: anywhere;
  }
</style>
