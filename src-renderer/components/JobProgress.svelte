<!-- @component Every running job, with its progress and a way to cancel it. -->
<script lang="ts">
  import { api } from '../core/api.ts';
  import { status } from '../core/status.svelte.ts';
  import { attempt } from '../core/toasts.svelte.ts';

  /** In a narrow panel, the words stand above the bar. */
  let { stacked = false }: { stacked?: boolean } = $props();
</script>

{#each status.jobs as job (job.id)}
  <div class={['row small', { stacked }]}>
    <span class="truncate">
      {job.title} <span class="muted">{job.title.startsWith(job.stage) ? '' : job.stage}</span>
    </span>
    {#if job.fraction === undefined}
      <progress aria-label={job.title}></progress>
    {:else}
      <progress aria-label={job.title} value={job.fraction}></progress>
    {/if}
    <button
      type="button"
      class="quiet"
      aria-label="Cancel: {job.title}"
      onclick={() => attempt(() => api.app.cancel({ jobId: job.id }))}
    >
      Cancel
    </button>
  </div>
{/each}

<style>
  .stacked {
    flex-wrap: wrap;
    row-gap: 0;
  }
  .stacked .truncate {
    width: 100%;
  }
  progress {
    flex: 1 0 60px;
    width: 120px;
  }
  button {
    height: 24px;
    padding: 0 6px;
    color: var(--accent);
  }
</style>
