<!-- @component The method and its settings, made from the fields that the method declares. -->
<script lang="ts">
  import type { UpdatePlan, UpdateRequest } from '../../src-preload/contract/models.ts';
  import type { Settings } from '../../src-preload/shared/terms.ts';
  import { api } from '../core/api.ts';
  import { query } from '../core/query.svelte.ts';

  let { plan, request = $bindable() }: { plan: UpdatePlan | undefined; request: UpdateRequest } = $props();

  const methods = query(() => api.updates.methods());
  // A refused setting leaves no plan, and the fields must stay so that it can be put right.
  let shown = $state.raw<UpdatePlan>();
  $effect(() => {
    if (plan) shown = plan;
  });
  const method = $derived(methods.value?.find(({ name }) => name === (request.method ?? shown?.method)));
  const values: Settings = $derived({ ...shown?.settings, ...request.settings });

  function set(name: string, value: Settings[string]): void {
    request = { ...request, settings: { ...request.settings, [name]: value } };
  }
</script>

{#if method}
  <div class="stack">
    <label class="field">
      Method
      <select bind:value={() => method.name, (name) => (request = { ...request, method: name, settings: undefined })}>
        {#each methods.value ?? [] as { name } (name)}<option>{name}</option>{/each}
      </select>
    </label>
    <p class="muted small">{method.summary}</p>
    {#if method.settings.length > 0}
      <details>
        <summary>Settings</summary>
        <div class="stack">
          {#each method.settings as { name, title, description, type, choices, minimum, maximum } (name)}
            <div>
              <label class="row">
                <span class="grow">{title}</span>
                {#if type === 'boolean'}
                  <input type="checkbox" bind:checked={() => values[name] === true, (on) => set(name, on)} />
                {:else if choices}
                  <select bind:value={() => values[name], (choice) => set(name, choice)}>
                    {#each choices as choice (choice)}<option>{choice}</option>{/each}
                  </select>
                {:else if type === 'string'}
                  <input value={values[name]} onchange={({ currentTarget }) => set(name, currentTarget.value)} />
                {:else}
                  <input
                    type="number"
                    required
                    min={minimum}
                    max={maximum}
                    step={type === 'integer' ? 1 : 'any'}
                    value={values[name]}
                    onchange={({ currentTarget }) => set(name, currentTarget.value ? currentTarget.valueAsNumber : '')}
                  />
                {/if}
              </label>
              <p class="muted small">{description}</p>
            </div>
          {/each}
          <button
            onclick={() =>
              (request = {
                ...request,
                settings: Object.fromEntries(method.settings.map((field) => [field.name, field.default])),
              })}
          >
            Use the defaults
          </button>
        </div>
      </details>
    {/if}
  </div>
{/if}

<style>
  .row :is(select, input:not([type='checkbox'])) {
    width: 96px;
  }
</style>
