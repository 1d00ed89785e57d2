<!-- @component The waiting candidates, side by side. The chosen one is reviewed below. -->
<script lang="ts">
  import { least } from 'd3';
  import { TOTALS } from '../../src-preload/shared/evaluation/wording.ts';
  import { percent } from '../../src-preload/shared/words.ts';
  import type { Version } from '../models/versions.ts';
  import { place } from '../core/navigation.svelte.ts';

  let { candidates, shown }: { candidates: Version[]; shown: number } = $props();

  const totals = $derived(TOTALS.filter(({ field }) => candidates.some(({ evaluation }) => evaluation[field])));
</script>

<section class="panel">
  <table aria-label="Candidates">
    <thead>
      <tr>
        <th>Candidate</th>
        {#each totals as { field, title, meaning } (field)}<th class="number" title={meaning}>{title}</th>{/each}
        <th>Weakest class</th>
        <th class="number">Learned in</th>
      </tr>
    </thead>
    <tbody>
      {#each candidates as { version, method, learnSeconds, importedFrom, threshold, evaluation } (version)}
        {const measured = $derived(evaluation.classes.filter(({ inModel, recall }) => inModel && recall))}
        {const weakest = $derived(least(measured, ({ recall }) => recall?.value))}
        <tr>
          <th scope="row">
            <label class="row">
              <input
                type="radio"
                name="candidate"
                checked={version === shown}
                onchange={() => (place().candidate = version)}
              />
              v{version}
              {method}
              {#if importedFrom}<span class="badge" title={importedFrom}>imported</span>{/if}
              {#if threshold !== 0}<span class="badge">threshold {threshold}</span>{/if}
              {#if evaluation.stale}<span class="badge warn">stale</span>{/if}
            </label>
          </th>
          {#each totals as { field } (field)}
            <td class="number">{evaluation[field] ? percent(evaluation[field].value) : '–'}</td>
          {/each}
          <td>
            {#if weakest?.recall}<bdi>{weakest.name}</bdi>, {percent(weakest.recall.value)}{/if}
          </td>
          <td class="number">{learnSeconds.toFixed(1)} s</td>
        </tr>
      {/each}
    </tbody>
  </table>
</section>

<style>
  .panel {
    padding-block: 4px;
  }
</style>
