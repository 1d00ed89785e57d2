<!-- @component Every running job, with its progress and a way to cancel it. -->
<script lang="ts">
  import { api } from '../core/api.ts';
  import { status } from '../core/status.svelte.ts';
  import { attempt } from '../core/toasts.svelte.ts';
</script>

{#each status.jobs as job (job.id)}
  <div class="row small">
    <span class="truncate">{job.title} <span class="muted">{job.stage}</span></span>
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
