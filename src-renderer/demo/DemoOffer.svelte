<!-- @component The Start screen's way into the demo. -->
<script lang="ts">
  import FlaskConical from '@lucide/svelte/icons/flask-conical';
  import { api } from '../core/api.ts';
  import { goTo } from '../core/navigation.svelte.ts';
  import { switchProject } from '../core/project.ts';
  import { attempt } from '../core/toasts.svelte.ts';

  let busy = $state(false);

  async function start(): Promise<void> {
    busy = true;
    await attempt(() => switchProject(() => api.demo.create()).then(() => goTo('scenes')));
    busy = false;
  }
</script>

<section class="panel row">
  <FlaskConical size={22} strokeWidth={1.5} color="var(--accent)" />
  <div class="grow">
    <h3>No imagery at hand?</h3>
    <p class="muted">Find a vehicle that the model does not know in a simulated scene, and teach it.</p>
  </div>
  <button disabled={busy} onclick={start}>{busy ? 'Simulating…' : 'Try the demo'}</button>
</section>

<style>
  section {
    gap: 14px;
  }
</style>
