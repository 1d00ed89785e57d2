<script lang="ts">
  import Notice from '../components/Notice.svelte';
  import { api } from '../core/api.ts';
  import { useShortcuts } from '../core/shortcuts.svelte.ts';
  import { attempt } from '../core/toasts.svelte.ts';

  let { version }: { version: number } = $props();
  let running = $state(false);

  async function evaluate(): Promise<void> {
    running = true;
    await attempt(() => api.models.evaluate({ version }));
    running = false;
  }

  useShortcuts('Reviewing', [{ keys: 'e', title: 'Re-evaluate', when: () => !running, run: evaluate }]);
</script>

<Notice tone="warn">
  <strong>These figures are stale.</strong> Test chips or their labels have changed since they were measured.
  {#snippet action()}
    <button disabled={running} onclick={evaluate}>{running ? 'Evaluating…' : 'Re-evaluate'}</button>
  {/snippet}
</Notice>
