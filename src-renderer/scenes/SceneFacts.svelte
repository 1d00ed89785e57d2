<!-- @component A scene's band, geometry and metadata. What its file leaves unsaid is marked, and can be set. -->
<script lang="ts">
  import { ASSUMED_GEOMETRY } from '../../src-preload/shared/constants.ts';
  import type { SceneView } from '../../src-preload/contract/scenes.ts';
  import type { Geometry, ReadOptions } from '../../src-preload/shared/terms.ts';
  import { api } from '../core/api.ts';
  import { count } from '../../src-preload/shared/words.ts';
  import { GEOMETRY_CHOICES } from '../core/geometry.ts';
  import { attempt } from '../core/toasts.svelte.ts';

  let { view, path, reopen }: { view: SceneView; path: string; reopen: () => Promise<void> } = $props();

  // It is set at once, so that a second edit does not undo one that is still being saved.
  let options = $derived(view.options);
  const file = $derived(view.fileGeometry);
  const given = $derived(options.geometry ?? {});
  const bands = $derived(view.bands.length > 1 && !view.complex ? [...view.bands, 'iq'] : view.bands);

  async function save(change: ReadOptions): Promise<void> {
    options = { ...options, ...change };
    await attempt(() => api.scenes.setOptions({ id: view.id, options }));
    await reopen();
  }

  const set = (change: Geometry): Promise<void> => save({ geometry: { ...given, ...change } });

  function whenValid(
    apply: (value: number | undefined) => unknown,
  ): (event: { currentTarget: HTMLInputElement }) => void {
    return ({ currentTarget: input }) => input.reportValidity() && apply(input.value ? input.valueAsNumber : undefined);
  }

  /** One figure alone means square pixels. */
  const setSpacing = (axis: 'x' | 'y', metres?: number): Promise<void> =>
    set({ spacingM: metres === undefined ? undefined : { x: metres, y: metres, ...given.spacingM, [axis]: metres } });

  const brief = (value: number): number => Number(value.toPrecision(4));
</script>

<section class="stack">
  <h3 class="eyebrow">Geometry</h3>
  <dl class="small settable">
    {#if bands.length > 1}
      <dt>Band</dt>
      <dd>
        <select
          aria-label="Band"
          value={view.band}
          onchange={({ currentTarget }) => save({ band: currentTarget.value })}
        >
          {#each bands as band (band)}<option value={band}>
              {band === 'iq' ? 'The first two, as I and Q' : band}
            </option>{/each}
        </select>
      </dd>
    {/if}
    <dt>Spacing (m)</dt>
    <dd>
      {#if file.spacingM}
        {brief(file.spacingM.x)} across × {brief(file.spacingM.y)} down
      {:else}
        {#each [['x', 'across'], ['y', 'down']] as const as [axis, way] (axis)}
          <input
            type="number"
            min="0.001"
            step="any"
            aria-label="Spacing {way} (m)"
            placeholder={way}
            value={given.spacingM?.[axis]}
            onchange={whenValid((metres) => setSpacing(axis, metres))}
          />
        {/each}
      {/if}
    </dd>
    <dt>Depression (°)</dt>
    <dd>
      {#if file.depressionDeg}
        {brief(file.depressionDeg)}
      {:else}
        <input
          type="number"
          min="0.1"
          max="89.9"
          step="any"
          aria-label="Depression (°)"
          placeholder="As each class (assumed)"
          value={given.depressionDeg}
          onchange={whenValid((depressionDeg) => set({ depressionDeg }))}
        />
      {/if}
    </dd>
    {#each GEOMETRY_CHOICES as { field, title, words } (field)}
      <dt>{title}</dt>
      <dd>
        {#if file[field]}
          {words[file[field]]}
        {:else}
          <select
            class={{ muted: !given[field] }}
            aria-label={title}
            value={given[field] ?? ''}
            onchange={({ currentTarget }) => set({ [field]: currentTarget.value || undefined })}
          >
            <option value="">{words[ASSUMED_GEOMETRY[field]]} (assumed)</option>
            {#each Object.entries(words) as [value, word] (value)}<option {value}>{word}</option>{/each}
          </select>
        {/if}
      </dd>
    {/each}
  </dl>
  {#if !file.spacingM && !given.spacingM}
    <p class="small muted">With no spacing, distances are in pixels, and each class's own spacing is assumed.</p>
  {/if}
</section>
<section class="stack">
  <h3 class="eyebrow">File</h3>
  <dl class="small">
    <dt>Path</dt>
    <dd>{path}</dd>
    <dt>Format</dt>
    <dd>{view.format}</dd>
    <dt>Pixels</dt>
    <dd>{count(view.width)} × {count(view.height)}, {view.complex ? 'complex' : 'detected'}</dd>
    {#each Object.entries(view.metadata) as [name, value] (name)}
      <dt>{name}</dt>
      <dd>{value}</dd>
    {/each}
  </dl>
</section>

<style>
  dl {
    grid-template-columns: 92px minmax(0, 1fr);
    gap: 4px 8px;
  }
  dt {
    overflow-wrap: anywhere;
  }
  .settable {
    align-items: center;
  }
  .settable dd {
    display: flex;
    align-items: center;
    gap: 6px;
    min-height: var(--control-height);
  }
  dd > * {
    flex: 1;
  }
</style>
