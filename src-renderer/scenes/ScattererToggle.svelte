<!-- @component The toolbar's switch for the layer of scatterers. -->
<script lang="ts">
  import Sparkles from '@lucide/svelte/icons/sparkles';
  import { useShortcuts } from '../core/shortcuts.svelte.ts';
  import { kindOf, titleOf, viewing } from '../scattering/state.svelte.ts';

  let { complex }: { complex: boolean } = $props();

  const toggle = (): boolean => (viewing().inScene = !viewing().inScene);

  useShortcuts('Scattering centres and bright points', [{ keys: 's', title: 'Show or hide them', run: toggle }]);
</script>

<button class="icon" title="{titleOf(kindOf(complex))} (S)" aria-pressed={viewing().inScene} onclick={toggle}>
  <Sparkles size={16} />
</button>
