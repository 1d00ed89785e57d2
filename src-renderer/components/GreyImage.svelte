<!-- @component A grey image that fits its container. Without `alt` it is decoration. -->
<script lang="ts">
  import type { GreyImage } from '../../src-preload/contract/chips.ts';
  import { bitmapAddress } from './bitmap.ts';

  let { image, alt = '' }: { image: GreyImage; alt?: string } = $props();
</script>

<img src={bitmapAddress(image)} {alt} draggable="false" />

<style>
  img {
    display: block;
    width: 100%;
    height: 100%;
    object-fit: contain;
  }
</style>
