<script lang="ts">
  import { counted, percent } from '../../src-preload/shared/words.ts';
  import { when } from '../core/format.ts';
  import { STATE_TONES, type Version } from './versions.ts';

  let { versions, chosen = $bindable() }: { versions: Version[]; chosen: number } = $props();
</script>

<ul aria-label="Versions">
  {#each versions.toReversed() as { version, state, method, classes, createdAt, evaluation } (version)}
    <li>
      <button class="item" aria-current={version === chosen} onclick={() => (chosen = version)}>
        <span class="row">
          <strong>v{version}</strong>
          <span class={['badge', STATE_TONES[state]]}>{state}</span>
          <span class="grow number" title="Open-set accuracy">
            {evaluation.namedRightly ? percent(evaluation.namedRightly.value) : 'not measured'}
          </span>
        </span>
        <span class="muted small truncate">{method} · {counted(classes.length, 'class', 'classes')}</span>
        <span class="muted small">{when(createdAt)}</span>
      </button>
    </li>
  {/each}
</ul>

<style>
  ul {
    padding: 8px;
    overflow: auto;
    border-right: 1px solid var(--line);
    background: var(--panel);
  }
  button.item {
    flex-direction: column;
    align-items: stretch;
    gap: 1px;
    height: auto;
    padding: 8px 10px;
  }
</style>
