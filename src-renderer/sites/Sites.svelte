<script lang="ts">
  import EmptyState from '../components/EmptyState.svelte';
  import { api } from '../core/api.ts';
  import { goTo, place } from '../core/navigation.svelte.ts';
  import { query } from '../core/query.svelte.ts';
  import { attempt } from '../core/toasts.svelte.ts';
  import { offerAction, offerText, takeOffer } from '../scenes/passes.ts';
  import { addScenes } from '../scenes/scene-actions.ts';
  import SiteOffer from '../scenes/SiteOffer.svelte';
  import Site from './Site.svelte';

  const asked = query(async () => {
    const wanted = place().siteId;
    const sites = await api.sites.list();
    const current = sites.find(({ id }) => id === wanted) ?? sites.at(0);
    const [site, offered] = current ? [await api.sites.overview(current), []] : [undefined, await api.sites.offers()];
    return { sites, site, offer: offered.at(0) };
  });
  const { sites, site, offer } = $derived(asked.value ?? { sites: [], site: undefined, offer: undefined });
</script>

{#if asked.error}
  <EmptyState title="The sites could not be listed" text={asked.error} />
{:else if site}
  {#key site.id}
    <Site {site}>
      {#snippet chooser()}
        {#if sites.length > 1}
          <select
            class="grow"
            aria-label="Site"
            value={site.id}
            onchange={({ currentTarget }) => (place().siteId = Number(currentTarget.value))}
          >
            {#each sites as { id, name } (id)}<option value={id}>{name}</option>{/each}
          </select>
        {:else}
          <h2 class="truncate" title={site.name}>{site.name}</h2>
        {/if}
      {/snippet}
      {#snippet offers()}<SiteOffer />{/snippet}
    </Site>
  {/key}
{:else if offer}
  <EmptyState
    title={offerText(offer).slice(0, -1)}
    text="As passes over one site, they show what arrived, departed and stayed."
  >
    <button class="primary" onclick={() => attempt(() => takeOffer(offer))}>{offerAction(offer)}</button>
  </EmptyState>
{:else if asked.value}
  <EmptyState
    title="No sites yet"
    text="A site is ground that several scenes show, and here you see what changed between them. Scenes that overlap are offered as a site. Any other can be given one under Scenes."
  >
    <button class="primary" onclick={() => attempt(() => addScenes())}>Add scenes…</button>
    <button onclick={() => goTo('scenes')}>Go to Scenes</button>
  </EmptyState>
{/if}
