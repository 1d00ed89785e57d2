<script lang="ts">
  import EmptyState from '../components/EmptyState.svelte';
  import Segmented from '../components/Segmented.svelte';
  import { api } from '../core/api.ts';
  import { goTo, place } from '../core/navigation.svelte.ts';
  import { query } from '../core/query.svelte.ts';
  import { attempt } from '../core/toasts.svelte.ts';
  import { importModel } from './actions.ts';
  import History from './History.svelte';
  import RecallOverVersions from './RecallOverVersions.svelte';
  import VersionDetails from './VersionDetails.svelte';
  import VersionList from './VersionList.svelte';

  const here = place();

  const listed = query(() => api.models.list());
  const versions = $derived(listed.value ?? []);
  const shown = $derived(
    versions.find(({ version }) => version === here.version) ??
      versions.find(({ state }) => state === 'live') ??
      versions.at(-1),
  );
</script>

<div class="toolbar">
  <Segmented
    label="Page"
    options={[
      ['versions', 'Versions'],
      ['classes', 'Classes over versions'],
      ['history', 'History'],
    ]}
    bind:value={here.page}
  />
  <span class="grow"></span>
  <button onclick={() => attempt(importModel)}>Import a model…</button>
</div>
{#if here.page === 'history'}
  <History />
{:else if listed.error}
  <EmptyState title="The versions could not be listed" text={listed.error} />
{:else if shown && here.page === 'classes'}
  <RecallOverVersions {versions} />
{:else if shown}
  <div class="versions">
    <VersionList {versions} bind:chosen={() => shown.version, (version) => (here.version = version)} />
    <VersionDetails {shown} {versions} />
  </div>
{:else if listed.value}
  <EmptyState
    title="No model yet"
    text="Train one from your labelled chips, or import a model file from another project."
  >
    <button class="primary" onclick={() => goTo('update')}>Go to Update</button>
  </EmptyState>
{/if}

<style>
  .versions {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / clamp(270px, 18vw, 360px) minmax(0, 1fr);
    min-height: 0;
  }
</style>
