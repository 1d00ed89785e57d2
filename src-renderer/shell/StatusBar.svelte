<script lang="ts">
  import Cpu from '@lucide/svelte/icons/cpu';
  import Database from '@lucide/svelte/icons/database';
  import JobProgress from '../components/JobProgress.svelte';
  import { openDialog } from '../core/dialogs.svelte.ts';
  import { counted } from '../../src-preload/shared/words.ts';
  import { goTo } from '../core/navigation.svelte.ts';
  import { status } from '../core/status.svelte.ts';
  import { guide } from '../demo/state.svelte.ts';
  import { commands } from './commands.ts';
  import DoctorDialog from './DoctorDialog.svelte';

  const { project, compute } = $derived(status);
  const device = $derived(
    compute &&
      { starting: 'Starting the engine…', ready: compute.detail, failed: `Engine failed: ${compute.detail}` }[
        compute.state
      ],
  );
</script>

<footer class="row small">
  {#if project}
    <button class="quiet muted name" title="Check or back up {project.path}" onclick={commands['check-or-back-up']}>
      <Database size={13} /><span class="truncate">{project.name}</span>
    </button>
  {:else}
    <span class="muted">No project</span>
  {/if}
  {#if project?.simulated}
    <button
      class="quiet"
      title="None of this imagery is real. Click for the guide."
      onclick={() => (guide().shown = true)}
    >
      <span class="badge warn">Simulated</span>
    </button>
  {/if}
  {#if project}
    <button class="quiet" onclick={() => goTo(project.live ? 'models' : 'update')}>
      <span class={['light', { on: project.live }]}></span>
      {#if project.live}
        Live model v{project.live.version}
        <span class="muted">{project.live.method} · {counted(project.live.classCount, 'class', 'classes')}</span>
      {:else}
        No live model
      {/if}
    </button>
    {#if project.candidateCount > 0}
      <button class="quiet warn" onclick={() => goTo('update')}>
        {counted(project.candidateCount, 'candidate')} to review
      </button>
    {/if}
  {/if}
  <span class="grow"></span>
  <JobProgress />
  <button
    class={['quiet device', compute?.state === 'failed' ? 'bad' : 'muted']}
    title="What this machine has"
    onclick={() => openDialog(DoctorDialog, {})}
  >
    <Cpu size={13} /><span class="truncate">{device}</span>
  </button>
</footer>

<style>
  footer {
    grid-column: 1 / -1;
    height: 27px;
    padding: 0 12px;
    border-top: 1px solid var(--line);
    background: var(--panel);
  }
  button {
    height: 24px;
    padding: 0 6px;
    font-weight: 400;
  }
  .light {
    width: 7px;
    height: 7px;
    border-radius: 50%;
    background: var(--text-faint);
  }
  .on {
    background: var(--good);
  }
  .name,
  .device {
    gap: 5px;
    max-width: 40%;
  }
</style>
