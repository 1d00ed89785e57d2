<!-- @component Each class's recall in each version, so that slow forgetting shows. -->
<script lang="ts">
  import ClassName from '../components/ClassName.svelte';
  import { percent, signed } from '../../src-preload/shared/words.ts';
  import { api } from '../core/api.ts';
  import { query } from '../core/query.svelte.ts';
  import { preferences } from '../core/preferences.svelte.ts';
  import { shadeOf } from '../../src-preload/shared/evaluation/shades.ts';
  import { CROSS_VALIDATED, inFull } from '../../src-preload/shared/evaluation/wording.ts';
  import { STATE_TONES, type Version } from './versions.ts';

  let { versions }: { versions: Version[] } = $props();
  let withRejected = $state(false);

  const changes = query(() => api.models.recallChanges());
  const points = $derived(new Map(changes.value?.map((one) => [`${one.version} ${one.name}`, one.points])));
  const shown = $derived(versions.filter(({ state }) => withRejected || state !== 'rejected'));
  const names = $derived(new Set(shown.flatMap(({ classes }) => classes)));
  const entryOf = (version: Version, name: string): Version['evaluation']['classes'][number] | undefined =>
    version.evaluation.classes.find((entry) => entry.name === name && entry.inModel);
</script>

<div class="sheet">
  <section class="panel stack">
    <div class="row">
      <h2 class="grow">Recall of each class</h2>
      <label class="row small"><input type="checkbox" bind:checked={withRejected} />Show rejected versions</label>
    </div>
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls, so the keyboard must reach it) -->
    <div class="frame" tabindex="0">
      <table aria-label="Recall over versions">
        <thead>
          <tr>
            <th>Class</th>
            {#each shown as { version, state, evaluation } (version)}
              <th>
                v{version}{evaluation.stale ? '*' : ''} <span class={['badge', STATE_TONES[state]]}>{state}</span>
              </th>
            {/each}
          </tr>
        </thead>
        <tbody>
          {#each names as name (name)}
            <tr>
              <th scope="row"><ClassName {name} /></th>
              {#each shown as version (version.version)}
                {const entry = $derived(entryOf(version, name))}
                {#if entry?.recall}
                  {const change = $derived((points.get(`${version.version} ${name}`) ?? 0) / 100)}
                  {const tone = $derived(change > 0 ? 'right' : 'wrong')}
                  {const shade = $derived(
                    change === 0 ? null : shadeOf({ tone, share: Math.abs(change) }, preferences.theme),
                  )}
                  <td title={inFull(entry.recall)} style:background={shade?.fill} style:color={shade?.ink}>
                    {percent(entry.recall.value)}{entry.crossValidated ? ' †' : ''}
                    {#if change !== 0}<span class="small">({signed(change * 100, 1)})</span>{/if}
                  </td>
                {:else}
                  <td class="muted">{entry ? 'not measured' : '–'}</td>
                {/if}
              {/each}
            </tr>
          {/each}
        </tbody>
      </table>
    </div>
    <p class="muted small">
      In brackets: the change, in points, from the version that was live when this one was made, on the last test chips
      that both were measured on.
      {#if shown.some(({ evaluation }) => evaluation.stale)}* Measured on an earlier set of test chips.{/if}
      {#if shown.some( ({ evaluation }) => evaluation.classes.some((entry) => entry.crossValidated) )}{CROSS_VALIDATED}{/if}
    </p>
  </section>
</div>

<style>
  .frame {
    overflow: auto;
  }
  table {
    width: auto;
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }
  th,
  td {
    min-width: 124px;
  }
  th:first-child {
    position: sticky;
    left: 0;
    padding-left: 0;
    background: var(--panel);
  }
</style>
