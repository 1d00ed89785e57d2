<!-- @component Files that could not be used, each with its reason. -->
<script lang="ts">
  import type { Rejection } from '../../src-preload/shared/terms.ts';
  import { count } from '../../src-preload/shared/words.ts';
  import { fileName } from '../core/format.ts';

  const PAGE = 100;

  let { title, rejections }: { title: string; rejections: Rejection[] } = $props();
  let shown = $state(PAGE);
</script>

{#if rejections.length > 0}
  <section class="stack">
    <h3 class="bad">{title}</h3>
    <ul>
      {#each rejections.slice(0, shown) as rejection (rejection)}
        <li>
          <strong>{fileName(rejection.path)}</strong>
          {rejection.reason}
          <div class="muted small">{rejection.path}</div>
        </li>
      {/each}
    </ul>
    {#if rejections.length > shown}
      <button type="button" onclick={() => (shown *= 4)}>Show more ({count(rejections.length - shown)} left)</button>
    {/if}
  </section>
{/if}

<style>
  li {
    padding: 6px 0;
    border-top: 1px solid var(--line);
    overflow-wrap: anywhere;
  }
  strong {
    margin-right: 4px;
  }
</style>
