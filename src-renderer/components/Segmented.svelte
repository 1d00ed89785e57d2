<!-- @component One choice among a few, all in view. -->
<script lang="ts" generics="Value">
  interface Props {
    label: string;
    options: [value: Value, title: string][];
    value: Value;
  }

  let { label, options, value = $bindable() }: Props = $props();
</script>

<div role="group" aria-label={label}>
  {#each options as [option, title] (title)}
    <button type="button" class="quiet" aria-pressed={option === value} onclick={() => (value = option)}>
      {title}
    </button>
  {/each}
</div>

<style>
  div {
    display: inline-flex;
    flex: none;
    padding: 1px;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius);
  }
  button {
    flex: auto;
    height: 24px;
    border-radius: 4px;
    font-size: 12px;
  }
</style>
