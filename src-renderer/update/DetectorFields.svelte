<!-- @component Whether an update learns the detector too, from what, and for how long. -->
<script lang="ts">
  import type { UpdatePlan, UpdateRequest } from '../../src-preload/contract/models.ts';
  import { taughtText } from '../../src-preload/shared/evaluation/detector-wording.ts';
  import { counted } from '../../src-preload/shared/words.ts';

  let { plan, request = $bindable() }: { plan: UpdatePlan | undefined; request: UpdateRequest } = $props();

  const ask = (learnDetector: UpdateRequest['learnDetector']): unknown => (request = { ...request, learnDetector });
</script>

<div class="stack">
  <label class="row">
    <input type="checkbox" bind:checked={() => request.learnDetector !== undefined, (on) => ask(on ? {} : undefined)} />
    Teach the detector too
  </label>
  {#if !request.learnDetector}
    <p class="muted small">
      It learns to find your targets from the boxes and dismissals in your scenes, in a few minutes.
    </p>
  {:else}
    {#if plan?.detector && plan.obstacle === null}
      {const { continues, heldOut } = $derived(plan.detector)}
      <p class="muted small">
        {continues ? 'It goes on from the live detector, with' : 'It learns from'}
        {taughtText(plan.detector)}.
        {heldOut > 0
          ? `${counted(heldOut, 'other scene is', 'other scenes are')} held out to measure it.`
          : 'No scene is held out to measure it.'}
      </p>
    {:else if plan?.obstacle}
      <p class="small">{plan.obstacle}</p>
    {/if}
    <label class="row">
      <span class="grow">Minutes</span>
      <input
        type="number"
        min="0"
        step="any"
        placeholder="Usual"
        value={request.learnDetector.minutes}
        onchange={({ currentTarget: { valueAsNumber } }) =>
          ask({ minutes: valueAsNumber > 0 ? valueAsNumber : undefined })}
      />
    </label>
  {/if}
</div>

<style>
  [type='number'] {
    width: 84px;
  }
</style>
