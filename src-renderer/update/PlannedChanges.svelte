<script lang="ts">
  import type { ClassChange, UpdatePlan } from '../../src-preload/contract/models.ts';
  import ClassName from '../components/ClassName.svelte';
  import { count, counted } from '../../src-preload/shared/words.ts';

  const TONES: Record<ClassChange, string> = { added: 'accent', changed: 'warn', removed: 'bad', unchanged: '' };

  let { classes, notTargets }: Pick<UpdatePlan, 'classes' | 'notTargets'> = $props();

  const changed = $derived(classes.filter(({ change }) => change !== 'unchanged'));
  const unchanged = $derived(classes.filter(({ change }) => change === 'unchanged'));
</script>

{#snippet table(title: string, entries: UpdatePlan['classes'])}
  <table aria-label={title}>
    <thead><tr><th>Class</th><th class="number">Train</th><th class="number">Test</th></tr></thead>
    <tbody>
      {#each entries as { id, name, change, train, test, ruledOut } (id)}
        <tr>
          <th scope="row">
            <span class="row">
              <ClassName {name} />
              {#if change !== 'unchanged'}<span class={['badge', TONES[change]]}>{change}</span>{/if}
            </span>
            {#if ruledOut > 0}<span class="small muted">and {counted(ruledOut, 'chip')} that it is not</span>{/if}
          </th>
          <td class="number">{count(train)}</td>
          <td class="number">{count(test)}</td>
        </tr>
      {/each}
    </tbody>
  </table>
{/snippet}

{#if changed.length > 0}{@render table('Changed classes', changed)}{/if}
{#if notTargets.changed}
  <p class="small muted">It learns what is not a target from {counted(notTargets.chips, 'chip')}.</p>
{/if}
{#if unchanged.length > 0}
  <details open={changed.length === 0}>
    <summary>{counted(unchanged.length, 'class stays as it is', 'classes stay as they are')}</summary>
    {@render table('Unchanged classes', unchanged)}
  </details>
{/if}

<style>
  table {
    table-layout: fixed;
  }
  th,
  td {
    padding-inline: 0;
  }
  .number {
    width: 46px;
  }
</style>
