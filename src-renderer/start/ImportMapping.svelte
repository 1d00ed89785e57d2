<!-- @component The class and role that each group of files will get. -->
<script lang="ts">
  import type { ImportPreview } from '../../src-preload/contract/imports.ts';
  import ClassName from '../components/ClassName.svelte';
  import { classes } from '../core/classes.svelte.ts';
  import { count } from '../core/format.ts';

  let { groups }: Pick<ImportPreview, 'groups'> = $props();
  const annotated = $derived(groups.some(({ boxes }) => boxes > 0));
  const roles = { train: 'Train', test: 'Test' };
</script>

<table aria-label="What will be imported">
  <thead>
    <tr>
      <th>Class</th>
      <th>Role</th>
      <th class="number">Files</th>
      {#if annotated}<th class="number">Annotated objects</th>{/if}
    </tr>
  </thead>
  <tbody>
    {#each groups as group (group)}
      <tr>
        <td>
          {#if group.label === null}
            <span class="muted">Unlabelled</span>
          {:else}
            <ClassName name={group.label} />
            {#if !classes.byName.has(group.label)}<span class="badge accent">new</span>{/if}
          {/if}
        </td>
        <td class={{ muted: !group.role }}>{group.role ? roles[group.role] : 'Automatic'}</td>
        <td class="number">{count(group.files)}</td>
        {#if annotated}<td class="number">{count(group.boxes)}</td>{/if}
      </tr>
    {/each}
  </tbody>
</table>
