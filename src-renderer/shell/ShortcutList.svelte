<script lang="ts">
  import Dialog from '../components/Dialog.svelte';
  import type { Closable } from '../core/dialogs.svelte.ts';
  import { shortcutGroups, type Shortcut } from '../core/shortcuts.svelte.ts';

  let { close }: Closable = $props();

  const groups = Map.groupBy(shortcutGroups(), ({ title }) => title);
  const modifier = navigator.userAgent.includes('Mac') ? '⌘' : 'Ctrl';

  const keysOf = ({ keys, shown }: Shortcut): string[] =>
    (shown ?? [keys].flat()[0])
      .replace('$mod', modifier)
      .replaceAll(/\[\w+\]\+|(Digit|Key|Arrow)(?=[A-Z\d])/g, '')
      .split(/\+(?=.)/)
      .map((key) => key[0].toUpperCase() + key.slice(1));
</script>

<Dialog title="Keyboard shortcuts" size="medium" {close}>
  <div class="groups">
    {#each groups as [title, parts] (title)}
      <section>
        <h3 class="eyebrow">{title}</h3>
        <ul>
          {#each parts.flatMap(({ shortcuts }) => shortcuts) as shortcut (shortcut)}
            <li class="row">
              <span class="grow">{shortcut.title}</span>
              {#each keysOf(shortcut) as key (key)}<kbd>{key}</kbd>{/each}
            </li>
          {/each}
        </ul>
      </section>
    {/each}
  </div>
</Dialog>

<style>
  .groups {
    columns: 2;
    column-gap: 36px;
  }
  section {
    padding-bottom: 16px;
    break-inside: avoid;
  }
  li {
    gap: 3px;
    margin-top: 5px;
  }
</style>
