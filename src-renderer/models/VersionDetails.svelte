<!-- @component One version: who decided what and why, how it measured, and what can be done with it. -->
<script lang="ts">
  import { DECISIONS, decisionsOn } from '../../src-preload/shared/evaluation/wording.ts';
  import DecisionDialog from '../components/DecisionDialog.svelte';
  import { api } from '../core/api.ts';
  import { openDialog } from '../core/dialogs.svelte.ts';
  import { when } from '../core/format.ts';
  import { query } from '../core/query.svelte.ts';
  import { toast } from '../core/toasts.svelte.ts';
  import ClassTable from '../evaluation/ClassTable.svelte';
  import DetectorReview from '../evaluation/DetectorReview.svelte';
  import Headlines from '../evaluation/Headlines.svelte';
  import Matrices from '../evaluation/Matrices.svelte';
  import { reviewCandidate } from '../evaluation/navigation.ts';
  import ReportDialog from '../evaluation/ReportDialog.svelte';
  import StaleNotice from '../evaluation/StaleNotice.svelte';
  import Threshold from '../evaluation/Threshold.svelte';
  import ExportDialog from './ExportDialog.svelte';
  import { STATE_TONES, type Version } from './versions.ts';

  let { shown, versions }: { shown: Version; versions: Version[] } = $props();

  const { version, state: standing, evaluation } = $derived(shown);
  const reviewed = query(() => (shown.hasDetector ? api.models.review({ version }) : undefined));
  const settings = $derived(Object.entries(shown.settings).map(([name, value]) => `${name} ${value}`));
  const live = $derived(versions.find(({ state }) => state === 'live'));
  /** A retired version can be restored, and the live one can give way to the one that it replaced. */
  const target = $derived(
    versions.find(
      (other) => other.state === 'retired' && other.version === (shown === live ? shown.replaced : version),
    ),
  );

  function rollBack({ version, classes }: Version): void {
    const lost = live?.classes.filter((name) => !classes.includes(name)) ?? [];
    const loss = lost.length > 0 ? `It does not know ${lost.join(', ')}. ` : '';
    void openDialog(DecisionDialog, {
      title: `Roll back to v${version}`,
      verb: 'Roll back',
      consequence: `v${version} becomes the live model again. ${loss}Your labels and v${live?.version} are kept.`,
      decide: async (decided) => {
        await api.models.rollback({ version, ...decided });
        toast(`v${version} is live again.`);
      },
    });
  }
</script>

<div class="sheet">
  <section class="panel stack" aria-label="Version {version}">
    <div class="row">
      <h2>Version {version}</h2>
      <span class={['badge', STATE_TONES[standing]]}>{standing}</span>
      <span class="grow"></span>
      {#if standing === 'candidate'}<button class="primary" onclick={() => reviewCandidate(version)}>
          Review
        </button>{/if}
      {#if target}
        <button onclick={() => rollBack(target)}>
          {target.version > (live?.version ?? 0) ? 'Restore' : 'Roll back to'} v{target.version}…
        </button>
      {/if}
      <button onclick={() => openDialog(ReportDialog, { version })}>Report…</button>
      <button onclick={() => openDialog(ExportDialog, { version })}>Export…</button>
    </div>
    <dl>
      {#each decisionsOn(shown) as { action, by, at, reason } (action)}
        <dt>{DECISIONS[action]}</dt>
        <dd>
          by <bdi>{by}</bdi>, {when(at)}{#if reason}: <bdi>{reason}</bdi>{/if}
        </dd>
      {/each}
      <dt>Made</dt>
      <dd>
        {when(shown.createdAt)},
        {shown.importedFrom ? `from ${shown.importedFrom}` : `learned in ${shown.learnSeconds.toFixed(1)} s`}
        {#if shown.parent !== null}while v{shown.parent} was live{/if}
      </dd>
      <dt>Method</dt>
      <dd>{shown.method} <span class="muted small">{settings.map((setting) => ` · ${setting}`).join('')}</span></dd>
      <dt>Detector</dt>
      <dd>{shown.hasDetector ? 'Learned' : 'CFAR'}</dd>
    </dl>
  </section>
  {#if evaluation.stale}<StaleNotice {version} />{/if}
  <Headlines {evaluation} />
  <Matrices title="Version {version}" {evaluation} live={null} />
  <ClassTable {evaluation} live={null} />
  {#if reviewed.value?.detector && reviewed.value.summary.version === version}
    <DetectorReview {version} detector={reviewed.value.detector} />
  {/if}
  {#if standing === 'live' && !evaluation.stale}{#key evaluation.id}<Threshold summary={shown} />{/key}{/if}
</div>
