<script lang="ts">
  import ScanSearch from '@lucide/svelte/icons/scan-search';
  import type { Snippet } from 'svelte';
  import type { SiteOverview } from '../../src-preload/contract/sites.ts';
  import { counted } from '../../src-preload/shared/words.ts';
  import ActionMenu from '../components/ActionMenu.svelte';
  import EmptyState from '../components/EmptyState.svelte';
  import Segmented from '../components/Segmented.svelte';
  import { api } from '../core/api.ts';
  import { openDialog } from '../core/dialogs.svelte.ts';
  import { fileName } from '../core/format.ts';
  import { returnKeys } from '../core/return-keys.ts';
  import { useShortcuts } from '../core/shortcuts.svelte.ts';
  import { status } from '../core/status.svelte.ts';
  import { attempt } from '../core/toasts.svelte.ts';
  import { run } from '../labelling/commands.ts';
  import ExportTargetsDialog from '../scenes/ExportTargetsDialog.svelte';
  import { ManyScenes } from '../scenes/many-scenes.svelte.ts';
  import PassDialog from '../scenes/PassDialog.svelte';
  import { addScenes } from '../scenes/scene-actions.ts';
  import { showScene } from '../scenes/session.svelte.ts';
  import SideNote from '../scenes/SideNote.svelte';
  import StoppedSearch from '../scenes/StoppedSearch.svelte';
  import ChangeList from './ChangeList.svelte';
  import { Compared } from './compared.svelte.ts';
  import Counts from './Counts.svelte';
  import NameDialog from './NameDialog.svelte';
  import PassList from './PassList.svelte';
  import PassPair from './PassPair.svelte';
  import { siteState } from './state.svelte.ts';

  let { site, chooser, offers }: { site: SiteOverview; chooser: Snippet; offers: Snippet } = $props();

  const remembered = siteState();
  const compared = new Compared(() => site);
  const { later } = $derived(compared);
  const sceneIds = $derived([...site.passes, ...site.untimed].map(({ id }) => id));
  const many = new ManyScenes(() => sceneIds, ['pass', 'passes']);

  // A new model has yet to name the passes' targets. If that is cancelled, it waits for another model or visit.
  let named = '';
  $effect(() => {
    const unnamed = site.passes.filter(
      ({ id, counts }) => counts.some(({ unscored }) => unscored) && !many.waiting.includes(id),
    );
    const version = String(status.project?.live?.version);
    if (unnamed.length === 0 || many.isBusy || !many.isKnown || named === version) return;
    named = version;
    void attempt(() => api.searches.run({ sceneIds: unnamed.map(({ id }) => id) }));
  });

  const detect = (ids?: number[]): unknown => attempt(() => many.detect(ids));
  const setTime = (id: number, time: string | null): unknown =>
    openDialog(PassDialog, { sceneIds: [id], site: site.name, time });

  async function brief(): Promise<void> {
    const ids = site.passes.slice(0, site.passes.indexOf(later!) + 1).map(({ id }) => id);
    if (ids.length > 0) await openDialog(ExportTargetsDialog, { sceneIds: ids, name: site.name });
  }

  const actions = $derived([
    { title: 'Add passes…', run: () => addScenes(site.name) },
    { title: 'Detect again in every pass…', run: () => detect(sceneIds) },
    { title: 'Rename the site…', run: () => openDialog(NameDialog, { site }) },
    ...(later
      ? [
          { title: 'Open this pass in Scenes', run: () => showScene(later.id) },
          { title: "Set this pass's time…", run: () => setTime(later.id, later.time) },
          {
            title: 'Take this pass out of the site',
            run: () => run(() => api.sites.place({ sceneIds: [later.id], site: null })),
          },
        ]
      : []),
  ]);

  useShortcuts('A site', [
    { keys: 'd', title: 'Detect in the passes', run: () => detect() },
    { keys: 'e', title: 'Export a briefing or the targets', run: brief },
    {
      keys: 'c',
      title: 'Counts, or the passes',
      run: () => (remembered.sitePage = remembered.sitePage === 'counts' ? 'passes' : 'counts'),
    },
  ]);
</script>

<div class={['site', remembered.sitePage]} {@attach returnKeys}>
  <section class="side" aria-label="Site">
    <div class="toolbar">{@render chooser()}</div>
    <PassList {compared} />
    {#if site.untimed.length > 0}
      {const [{ id, path }] = $derived(site.untimed)}
      <SideNote
        text="{counted(site.untimed.length, 'scene')} cannot be compared without a time, such as {fileName(path)}."
      >
        <button onclick={() => setTime(id, null)}>Set its time…</button>
      </SideNote>
    {/if}
    <StoppedSearch {many} />
    {@render offers()}
  </section>
  <div class="middle">
    <div class="toolbar">
      <Segmented
        label="Page"
        options={[
          ['passes', 'Passes'],
          ['counts', 'Counts'],
        ]}
        bind:value={remembered.sitePage}
      />
      <span class="grow"></span>
      {#if many.unsearched.length > 0}
        <button class="primary" title="D" disabled={many.isBusy} onclick={() => detect()}>
          <ScanSearch size={15} />Detect in {counted(many.unsearched.length, 'pass', 'passes')}…
        </button>
      {/if}
      <button title="E" disabled={!later} onclick={brief}>Export…</button>
      <ActionMenu title="More" {actions} />
    </div>
    {#if !later}
      <EmptyState
        title="No pass has a time yet"
        text="Passes are compared in order of time, and these files state none. Set each one's time, on the left."
      />
    {:else if remembered.sitePage === 'counts'}
      <Counts {compared} />
    {:else}
      <PassPair {compared} {later} />
    {/if}
  </div>
  <aside aria-label="Changes">
    {#if compared.earlier}
      <ChangeList {compared} />
    {:else if site.passes.length > 1}
      <EmptyState title="This is the first pass" text="Pick a later one to see what changed." />
    {:else}
      <EmptyState title="Changes need two passes" text="Add another scene of the same ground.">
        <button onclick={() => attempt(() => addScenes(site.name))}>Add passes…</button>
      </EmptyState>
    {/if}
  </aside>
</div>

<style>
  .site {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / clamp(180px, 14vw, 260px) minmax(0, 1fr) clamp(290px, 21vw, 380px);
    min-height: 0;
  }
  .counts .middle {
    grid-column: span 2;
  }
  .counts aside {
    display: none;
  }
  .site > * {
    display: flex;
    flex-direction: column;
    min-height: 0;
  }
  .side {
    border-right: 1px solid var(--line);
    background: var(--panel);
  }
  aside {
    border-left: 1px solid var(--line);
    background: var(--panel);
  }
</style>
