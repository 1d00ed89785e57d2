<script lang="ts">
  import EmptyState from '../components/EmptyState.svelte';
  import { api } from '../core/api.ts';
  import { when } from '../core/format.ts';
  import { query } from '../core/query.svelte.ts';

  let limit = $state(200);
  const history = query(() => api.models.history({ limit }));
</script>

{#if history.error}
  <EmptyState title="The history could not be read" text={history.error} />
{:else if history.value?.length === 0}
  <EmptyState
    title="Nothing has happened yet"
    text="Import some chips. Every import, label and decision is recorded here."
  />
{:else if history.value}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls, so the keyboard must reach it) -->
  <div class="sheet" tabindex="0">
    <div class="panel">
      <table aria-label="History">
        <thead><tr><th>When</th><th>Who</th><th>What</th><th>Why</th></tr></thead>
        <tbody>
          {#each history.value as { id, at, by, action, text, reason } (id)}
            <tr>
              <td class="muted brief">{when(at)}</td>
              <td class="brief">{by}</td>
              <td class={{ decision: ['approve', 'reject', 'rollback'].includes(action) }}>{text}</td>
              <td>{reason}</td>
            </tr>
          {/each}
        </tbody>
      </table>
    </div>
    {#if history.value.length === limit}<button onclick={() => (limit *= 4)}>Show earlier entries</button>{/if}
  </div>
{/if}

<style>
  td {
    vertical-align: top;
    overflow-wrap: anywhere;
  }
  .brief {
    width: 1%;
    white-space: nowrap;
  }
  .decision {
    font-weight: 600;
  }
</style>
