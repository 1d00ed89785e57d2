<!-- @component A class's name after its colour. -->
<script lang="ts">
  import { classColour, classes } from '../core/classes.svelte.ts';
  import ShortName from './ShortName.svelte';

  let { name }: { name: string } = $props();
</script>

<span class="class-name" title={name}>
  <span class="swatch" style:background={classColour(classes.byName.get(name))}></span>
  <ShortName {name} />
</span>

<style>
  .class-name {
    display: inline-flex;
    align-items: center;
    gap: 6px;
    min-width: 0;
    max-width: min(100%, 240px);
    vertical-align: top;
  }
  .swatch {
    flex: none;
    width: 8px;
    height: 8px;
    border-radius: 2px;
  }
</style>
