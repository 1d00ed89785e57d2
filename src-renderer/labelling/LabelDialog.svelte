<!-- @component Picks a class by typing part of its name, or names a new one. It closes with the name. -->
<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import ClassName from '../components/ClassName.svelte';
  import Dialog from '../components/Dialog.svelte';
  import { chipCount, classes } from '../core/classes.svelte.ts';
  import type { Closable } from '../core/dialogs.svelte.ts';
  import { counted } from '../../src-preload/shared/words.ts';

  let { title, close }: { title: string } & Closable<string> = $props();

  const listId = $props.id();
  let typed = $state('');
  let active = $state(0);

  // What was typed comes first: "T7" and Enter must not label chips as T72 unseen. Case alone makes no new class.
  const names = $derived.by(() => {
    const name = typed.normalize().trim();
    const folded = name.toLowerCase();
    const offered = name ? [...classes.all, ...classes.retired] : classes.all;
    const matches = offered.map((entry) => entry.name).filter((other) => other.toLowerCase().includes(folded));
    const same = matches.filter(
      (other) => other === name || (other.toLowerCase() === folded && !matches.includes(name)),
    );
    return [...new Set([...same, name, ...matches])].filter(Boolean);
  });

  function move(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || names.length === 0) return;
    event.preventDefault();
    active = (active + step + names.length) % names.length;
    document.getElementById(`${listId}-${active}`)?.scrollIntoView({ block: 'nearest' });
  }
</script>

<Dialog {title} {close} onsubmit={() => names[active] && close(names[active])}>
  <input
    role="combobox"
    aria-label="Class name"
    aria-expanded={names.length > 0}
    aria-controls={listId}
    aria-activedescendant={names.length > 0 ? `${listId}-${active}` : undefined}
    placeholder="Find a class, or name a new one"
    maxlength="200"
    spellcheck="false"
    data-autofocus
    bind:value={typed}
    oninput={() => (active = 0)}
    onkeydown={move}
  />
  <div id={listId} role="listbox" aria-label="Classes">
    {#each names as name, index (name)}
      {const entry = $derived(classes.byName.get(name))}
      <button
        id="{listId}-{index}"
        type="button"
        class="item"
        role="option"
        tabindex="-1"
        aria-selected={index === active}
        onclick={() => close(name)}
      >
        {#if entry}
          <span class="grow row"><ClassName {name} /></span>
          <span class="muted small truncate">
            {#if entry.mergedInto !== null}merged into {classes.byId.get(entry.mergedInto)
                ?.name}{:else if entry.retired}retired{:else}{counted(chipCount(entry), 'chip')}{/if}
          </span>
        {:else}
          <Plus size={14} /><span class="truncate">New class <strong>{name}</strong></span>
        {/if}
      </button>
    {/each}
  </div>
  {#snippet actions()}
    <button type="button" onclick={() => close()}>Cancel</button>
    <button class="primary" disabled={names.length === 0}>Label</button>
  {/snippet}
</Dialog>

<style>
  [role='listbox'] {
    height: 224px;
    overflow: auto;
  }
  button[aria-selected='true'] {
    background: var(--accent-soft);
  }
</style>
