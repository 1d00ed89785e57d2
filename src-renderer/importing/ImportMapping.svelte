<!-- @component How many files each class will get, by role. In an annotated scene, each object counts. -->
<script lang="ts">
  import type { ImportPreview } from '../../src-preload/contract/imports.ts';
  import ClassName from '../components/ClassName.svelte';
  import { count, counted } from '../../src-preload/shared/words.ts';

  const ROLES = [
    ['train', 'Train'],
    ['test', 'Test'],
    [null, 'Automatic role'],
  ] as const;

  let { groups }: Pick<ImportPreview, 'groups'> = $props();

  const byLabel = $derived(Map.groupBy(groups, ({ label }) => label));
  const roles = $derived(ROLES.filter(([role]) => groups.some((group) => group.role === role)));
</script>

<table aria-label="What will be imported">
  <thead>
    <tr>
      <th>Class</th>
      {#each roles as [role, title] (role)}<th class="number">{title}</th>{/each}
    </tr>
  </thead>
  <tbody>
    {#each byLabel as [label, own] (label)}
      <tr>
        <th scope="row">
          {#if label === null}
            <span class="muted">Unlabelled</span>
          {:else}
            {const { becomes, retired } = $derived(own[0])}
            {#if becomes !== null && becomes !== label}<bdi>{label}</bdi> <span class="muted">goes to</span>{/if}
            <ClassName name={becomes ?? label} />
            {#if becomes === null}<span class="badge accent">new</span>{/if}
            {#if retired}<span class="badge warn" title="No new model learns it">retired</span>{/if}
          {/if}
        </th>
        {#each roles as [role] (role)}
          {const { files, boxes } = $derived(own.find((group) => group.role === role) ?? { files: 0, boxes: 0 })}
          <td class={['number', { muted: files === 0 }]}>
            {boxes > 0 ? `${counted(boxes, 'object')} in ${counted(files, 'file')}` : count(files)}
          </td>
        {/each}
      </tr>
    {/each}
  </tbody>
</table>
