<script lang="ts">
  import CalendarClock from '@lucide/svelte/icons/calendar-clock';
  import Plus from '@lucide/svelte/icons/plus';
  import ScanSearch from '@lucide/svelte/icons/scan-search';
  import Trash from '@lucide/svelte/icons/trash';
  import type { SceneSummary } from '../../src-preload/contract/scenes.ts';
  import { api } from '../core/api.ts';
  import { count, counted, utcMinute } from '../../src-preload/shared/words.ts';
  import { fileName } from '../core/format.ts';
  import { query } from '../core/query.svelte.ts';
  import { useShortcuts } from '../core/shortcuts.svelte.ts';
  import { attempt } from '../core/toasts.svelte.ts';
  import { status } from '../core/status.svelte.ts';
  import { run } from '../labelling/commands.ts';
  import { openDialog } from '../core/dialogs.svelte.ts';
  import { holdInput } from '../core/input.ts';
  import { ManyScenes } from './many-scenes.svelte.ts';
  import PassDialog from './PassDialog.svelte';
  import { carryView } from './passes.ts';
  import SiteOffer from './SiteOffer.svelte';
  import StoppedSearch from './StoppedSearch.svelte';
  import { addScenes } from './scene-actions.ts';
  import { session } from './session.svelte.ts';
  import VirtualList from '../components/VirtualList.svelte';

  /** A shorter list needs no search. */
  const SEARCHABLE_COUNT = 12;

  let { scenes, current }: { scenes: SceneSummary[]; current: SceneSummary } = $props();

  let text = $state('');
  const sites = query(() => api.sites.list());
  const siteOf = ({ siteId }: SceneSummary): string => sites.value?.find(({ id }) => id === siteId)?.name ?? '';
  const matching = $derived(
    scenes.filter((scene) =>
      `${scene.path} ${siteOf(scene)} ${scene.time ?? ''}`.toLowerCase().includes(text.toLowerCase()),
    ),
  );
  const many = new ManyScenes(() => scenes.map(({ id }) => id), ['scene', 'scenes']);
  const hasTimes = $derived(scenes.some(({ time, siteId }) => time ?? siteId));
  const index = $derived(matching.indexOf(current));
  const paths = $derived(scenes.map(({ path }) => path).join('\n'));

  const missing = query(() => (void paths, api.scenes.missing()), { follows: 'files' });

  const remove = ({ id }: SceneSummary): unknown => run(() => api.scenes.remove({ id }));

  function show(scene: SceneSummary): void {
    const open = (): number => (session().sceneId = scene.id);
    if (scene.siteId === null) open();
    // Without the place, the scene opens as it was last seen.
    else void holdInput(async () => void (await carryView(current, scene).then(open, open)));
  }

  const step = (by: number): void => show(matching[index + by] ?? current);
  const setSiteAndTime = (): unknown =>
    openDialog(PassDialog, { sceneIds: [current.id], site: siteOf(current), time: current.time });

  useShortcuts('Scenes', [
    { keys: 'PageDown', title: 'Next scene', repeats: true, run: () => step(1) },
    { keys: 'PageUp', title: 'Previous scene', repeats: true, run: () => step(-1) },
  ]);
</script>

<section aria-label="Scenes">
  <div class="toolbar">
    <h2 class="eyebrow grow">{counted(scenes.length, 'scene')}</h2>
    <button class="icon" title="Remove this scene" onclick={() => remove(current)}>
      <Trash size={15} />
    </button>
    <button class="icon" title="Add scenes" onclick={() => attempt(addScenes)}><Plus size={16} /></button>
  </div>
  {#if scenes.length > SEARCHABLE_COUNT || text}
    <input type="search" aria-label="Find a scene" placeholder="Find a scene" bind:value={text} />
  {/if}
  <VirtualList label="Scenes" items={matching} rowPx={hasTimes ? 62 : 46} current={index} onpick={show}>
    {#snippet row(scene)}
      {const { id, path, width, height, boxes, time, toReview } = $derived(scene)}
      <div class="grow" title={path}>
        <div class="row">
          <span class="grow truncate">{fileName(path)}</span>
          {#if toReview}<span
              class="to-review"
              role="img"
              aria-label="Has targets to review"
              title="Has targets to review"
            ></span>{/if}
        </div>
        {#if time ?? scene.siteId}<div class="truncate small muted">{time ? utcMinute(time) : 'No time'}</div>{/if}
        <div class="truncate small muted">
          {scene.siteId === null ? '' : `${siteOf(scene)} · `}{count(width)} × {count(height)}{boxes > 0
            ? ` · ${counted(boxes, 'chip')}`
            : ''}
        </div>
      </div>
      {#if status.jobs.some(({ sceneId }) => sceneId === id)}<span class="badge">searching</span>{/if}
      {#if missing.value?.includes(id)}<span class="badge warn">moved</span>{/if}
    {/snippet}
  </VirtualList>
  <StoppedSearch {many} />
  <SiteOffer />
  <div class="actions">
    <button class="item" onclick={setSiteAndTime}><CalendarClock size={15} />Site and time…</button>
    {#if scenes.length > 1}
      <button class="item" disabled={many.isBusy} onclick={() => attempt(() => many.detect())}>
        <ScanSearch size={15} />
        {[0, scenes.length].includes(many.unsearched.length)
          ? 'Search all…'
          : `Search ${count(many.unsearched.length)} more…`}
      </button>
    {/if}
  </div>
</section>

<style>
  .to-review {
    flex: none;
    width: 7px;
    height: 7px;
    border-radius: 50%;
    background: var(--warn);
  }
  section {
    display: flex;
    flex-direction: column;
    border-right: 1px solid var(--line);
    background: var(--panel);
  }
  .toolbar {
    gap: 0;
    padding-right: 6px;
  }
  .actions {
    padding: 4px;
    border-top: 1px solid var(--line);
  }
  input {
    margin: 8px;
  }
</style>
