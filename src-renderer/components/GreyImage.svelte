<!-- @component A grey image, as wide as its container. Without `alt` it is decoration. -->
<script lang="ts">
  import type { GreyImage } from '../../src-preload/contract/chips.ts';

  let { image, alt }: { image: GreyImage; alt?: string } = $props();

  function draw(canvas: HTMLCanvasElement): void {
    const grey = atob(image.grey);
    const data = new ImageData(image.width, image.height);
    const pixels = new Uint32Array(data.data.buffer);
    for (let i = 0; i < pixels.length; i++) pixels[i] = 0xff000000 | (grey.charCodeAt(i) * 0x010101);
    [canvas.width, canvas.height] = [image.width, image.height];
    // A canvas in main memory: a grid holds hundreds, and each would otherwise be a layer on the GPU.
    canvas.getContext('2d', { willReadFrequently: true })?.putImageData(data, 0, 0);
  }
</script>

<canvas role={alt ? 'img' : undefined} aria-label={alt} {@attach draw}></canvas>

<style>
  canvas {
    display: block;
    width: 100%;
    height: 100%;
    object-fit: contain;
  }
</style>
