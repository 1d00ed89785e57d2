<!-- @component A grey image that fits its container. Without `alt` it is decoration. -->
<script lang="ts" module>
  import type { GreyImage } from '../../src-preload/contract/chips.ts';

  // One canvas serves every image. A canvas in the page is a layer of its own, and hundreds make scrolling stutter.
  const canvas = document.createElement('canvas');
  const context = canvas.getContext('2d', { willReadFrequently: true, alpha: false });

  function addressOf({ width, height, grey }: GreyImage): string {
    const levels = atob(grey);
    const data = new ImageData(width, height);
    const pixels = new Uint32Array(data.data.buffer);
    for (let i = 0; i < pixels.length; i++) pixels[i] = 0xff000000 | (levels.charCodeAt(i) * 0x010101);
    if (canvas.width !== width || canvas.height !== height) [canvas.width, canvas.height] = [width, height];
    context?.putImageData(data, 0, 0);
    return canvas.toDataURL();
  }
</script>

<script lang="ts">
  let { image, alt = '' }: { image: GreyImage; alt?: string } = $props();
</script>

<img src={addressOf(image)} {alt} draggable="false" />

<style>
  img {
    display: block;
    width: 100%;
    height: 100%;
    object-fit: contain;
  }
</style>
