<!-- @component Offers scenes that overlap as a site, or as further passes over one. -->
<script lang="ts" module>
  import { SvelteSet } from 'svelte/reactivity';
  import { perProject } from '../core/status.svelte.ts';

  const declined = perProject(() => new SvelteSet<string>());
</script>

<script lang="ts">
  import { api } from '../core/api.ts';
  import { query } from '../core/query.svelte.ts';
  import { attempt } from '../core/toasts.svelte.ts';
  import { offerAction, offerText, takeOffer } from './passes.ts';
  import SideNote from './SideNote.svelte';

  // Footprints are compared only when scenes come, go or move between sites, and not with every label.
  const scenes = query(() => api.scenes.list());
  const layout = $derived(scenes.value?.map(({ id, siteId, time, placed }) => [id, siteId, time, placed]).join());
  const offers = query(() => (layout ? api.sites.offers() : undefined), { follows: 'nothing' });
  const offer = $derived(offers.value?.find(({ sceneIds }) => !declined().has(sceneIds.join())));
</script>

{#if offer}
  <SideNote text={offerText(offer)}>
    <button onclick={() => attempt(() => takeOffer(offer))}>{offerAction(offer)}</button>
    <button class="quiet" onclick={() => declined().add(offer.sceneIds.join())}>Not now</button>
  </SideNote>
{/if}
