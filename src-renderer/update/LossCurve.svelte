<!-- @component A class's objective after each round, on its own scale: classes differ more in level than in progress. -->
<script lang="ts">
  import { area, extent, line, scaleLinear } from 'd3';
  import ClassName from '../components/ClassName.svelte';
  import { classColour, classes } from '../core/classes.svelte.ts';

  const [WIDTH, HEIGHT] = [200, 56];

  let { name, losses }: { name: string; losses: number[] } = $props();

  const [lowest = 0, highest = 1] = $derived(extent(losses));
  const y = $derived(scaleLinear([lowest, highest], [HEIGHT - 4, 2]));
  const x = (_: number, round: number): number => (round / (losses.length - 1)) * WIDTH;
  const course = $derived(`${losses[0].toPrecision(4)} to ${losses.at(-1)?.toPrecision(4)} in ${losses.length} rounds`);
</script>

<figure>
  <ClassName {name} />
  <svg
    viewBox="0 0 {WIDTH} {HEIGHT}"
    preserveAspectRatio="none"
    height={HEIGHT}
    role="img"
    aria-label="Loss of {name}"
    style:color={classColour(classes.byName.get(name))}
  >
    <path d={area(x, HEIGHT, y)(losses)} fill="currentColor" opacity="0.12" />
    <path
      d={line(x, y)(losses)}
      fill="none"
      stroke="currentColor"
      stroke-width="1.5"
      vector-effect="non-scaling-stroke"
    />
  </svg>
  <figcaption class="muted small">{course}</figcaption>
</figure>

<style>
  svg {
    display: block;
    width: 100%;
    margin: 4px 0;
    border-bottom: 1px solid var(--line-strong);
  }
</style>
