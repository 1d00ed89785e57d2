<script lang="ts">
  import ChipList from './ChipList.svelte';
  import Discover from './Discover.svelte';
  import { browsing } from '../core/browsing.svelte.ts';
  import Sidebar from './Sidebar.svelte';
</script>

<div class="workspace">
  <Sidebar />
  <div class="content">
    {#if browsing().discovering}<Discover />{:else}<ChipList />{/if}
  </div>
</div>

<style>
  .workspace {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / clamp(200px, 14vw, 280px) minmax(0, 1fr);
    min-height: 0;
  }
  .content {
    display: flex;
    flex-direction: column;
  }
</style>
