<!-- @component The choice of picture, marks and zoom, with their keys. -->
<script lang="ts">
  import CircleDot from '@lucide/svelte/icons/circle-dot';
  import ZoomIn from '@lucide/svelte/icons/zoom-in';
  import Segmented from '../components/Segmented.svelte';
  import { useShortcuts } from '../core/shortcuts.svelte.ts';
  import { PICTURES, viewing } from './state.svelte.ts';

  let { withToggles = false }: { withToggles?: boolean } = $props();

  const shared = viewing();

  const TOGGLES = [
    { field: 'marked', key: 'm', title: 'Show the marks', Icon: CircleDot },
    { field: 'zoomed', key: 'z', title: 'Zoom to the target', Icon: ZoomIn },
  ] as const;
  const toggle = (field: (typeof TOGGLES)[number]['field']): boolean => (shared[field] = !shared[field]);

  useShortcuts('Viewing scatterers', [
    ...PICTURES.map(({ picture, title, key }) => ({ keys: key, title, run: () => (shared.picture = picture) })),
    ...TOGGLES.map(({ field, key, title }) => ({ keys: key, title, run: () => toggle(field) })),
  ]);
</script>

<Segmented
  label="Picture"
  options={PICTURES.map(({ picture, title }) => [picture, title])}
  bind:value={shared.picture}
/>
{#each withToggles ? TOGGLES : [] as { field, key, title, Icon } (field)}
  <button
    type="button"
    class="icon"
    title="{title} ({key.toUpperCase()})"
    aria-pressed={shared[field]}
    onclick={() => toggle(field)}
  >
    <Icon size={16} />
  </button>
{/each}
