<!-- @component Changes a class's name, colour, key, state or geometry, as one step of undo. -->
<script lang="ts">
  import { CLASS_COLOURS, CLASS_KEYS } from '../../src-preload/shared/constants.ts';
  import type { ClassSummary } from '../../src-preload/contract/chips.ts';
  import type { Geometry } from '../../src-preload/shared/terms.ts';
  import Dialog from '../components/Dialog.svelte';
  import { api } from '../core/api.ts';
  import { chipCount, classes } from '../core/classes.svelte.ts';
  import type { Closable } from '../core/dialogs.svelte.ts';
  import { counted } from '../../src-preload/shared/words.ts';
  import { run } from '../labelling/commands.ts';
  import ChipsGeometry from './ChipsGeometry.svelte';

  let { entry, close }: { entry: ClassSummary } & Closable = $props();

  const { id } = $derived(entry);
  const wasFate = $derived(entry.mergedInto ?? (entry.retired ? 'retired' : 'in use'));
  const wasColour = $derived(entry.colour % CLASS_COLOURS.length);
  let name = $derived(entry.name);
  let colour = $derived(wasColour);
  let key = $derived(entry.key);
  let geometry = $state.raw<Geometry>({});
  /** A number is the class that it is merged into. */
  let fate = $derived<number | 'retired' | 'in use'>(wasFate);

  const others = $derived(
    classes.all.filter((other) => other.id !== id && (entry.mergedInto ?? other.id) === other.id),
  );
  const consequence = $derived.by(() => {
    const inModel = entry.inLiveModel ? ' The live model knows it until the next update is approved.' : '';
    if (fate === 'in use') return entry.retired ? 'The next update learns it from the chips that have its label.' : '';
    if (fate === 'retired') return `Its labels stay, but no new model learns it.${inModel}`;
    const chips = entry.mergedInto ? 'Labels' : `Its ${counted(chipCount(entry), 'chip')}, and later labels`;
    return `${chips} of this name${entry.mergedInto ? '' : ','} go to ${classes.byId.get(fate)?.name}.${inModel}`;
  });

  async function save(): Promise<void> {
    const edit = {
      id,
      name,
      colour: colour === wasColour ? undefined : colour,
      key: key === entry.key ? undefined : (key ?? undefined),
      geometry: Object.keys(geometry).length > 0 ? geometry : undefined,
      ...(fate !== wasFate && (typeof fate === 'number' ? { mergeInto: fate } : { retired: fate === 'retired' })),
    };
    if (await run(() => api.classes.edit(edit))) close();
  }
</script>

<Dialog title="Edit {entry.name}" {close} onsubmit={save}>
  <label class="field">
    Name
    <input
      required
      pattern=".*\S.*"
      maxlength="200"
      spellcheck="false"
      data-autofocus
      bind:value={name}
      onfocus={({ currentTarget }) => currentTarget.select()}
    />
  </label>
  <fieldset>
    <legend>Colour</legend>
    <div class="row">
      {#each CLASS_COLOURS as title, index (title)}
        <input
          type="radio"
          name="colour"
          {title}
          aria-label={title}
          value={index}
          bind:group={colour}
          style:background="var(--class-{index})"
        />
      {/each}
    </div>
  </fieldset>
  <div class="pair">
    <label class="field">
      Key
      <select bind:value={key}>
        {#if entry.key === null}<option value={null}>None</option>{/if}
        {#each CLASS_KEYS as digit, place (digit)}
          {const holder = $derived(others.find((other) => other.key === place))}
          <option value={place}>{digit}{holder ? `, in exchange with ${holder.name}` : ''}</option>
        {/each}
      </select>
    </label>
    <label class="field">
      State
      <select bind:value={fate}>
        <option value="in use">In use</option>
        <option value="retired">Retired</option>
        {#each others as other (other.id)}<option value={other.id}>Merged into {other.name}</option>{/each}
      </select>
    </label>
  </div>
  <p class="muted consequence" aria-live="polite">{consequence}</p>
  {#if chipCount(entry) > 0}
    <details>
      <summary>Geometry of its {counted(chipCount(entry), 'chip')}</summary>
      <ChipsGeometry filter={{ classId: id }} bind:given={geometry} />
    </details>
  {/if}
  {#snippet actions()}
    <button type="button" onclick={() => close()}>Cancel</button>
    <button class="primary">Save</button>
  {/snippet}
</Dialog>

<style>
  legend {
    margin-bottom: 6px;
    padding: 0;
  }
  [type='radio'] {
    width: 26px;
    height: 26px;
    margin: 2px;
    border-radius: var(--radius);
    appearance: none;
    cursor: pointer;
  }
  [type='radio']:checked {
    box-shadow:
      0 0 0 2px var(--panel),
      0 0 0 4px var(--text);
  }
  [type='radio']:focus-visible {
    outline-offset: 4px;
  }
  .pair {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 12px;
  }
  .consequence {
    min-height: 2lh;
    overflow-wrap: anywhere;
  }
</style>
