<!-- @component The chips behind a number, where a wrong label can be mended without leaving the review. -->
<script lang="ts">
  import type { Evaluated } from '../chips/answers.ts';
  import Browser from '../chips/Browser.svelte';
  import Dialog from '../components/Dialog.svelte';
  import EmptyState from '../components/EmptyState.svelte';
  import type { Closable } from '../core/dialogs.svelte.ts';
  import { query } from '../core/query.svelte.ts';
  import UndoKeys from '../labelling/UndoKeys.svelte';

  interface Props extends Closable {
    title: string;
    list: () => Promise<number[]>;
    /** Whose answers are shown. Without it, the live model's. */
    evaluation?: Evaluated;
  }

  let { title, list, evaluation, close }: Props = $props();

  const listed = query(() => list());
</script>

<Dialog {title} size="full" {close}>
  <UndoKeys />
  {#if listed.error}
    <EmptyState title="The chips could not be listed" text={listed.error} />
  {:else if listed.value}
    <Browser ids={listed.value} refresh={listed.refresh} {evaluation} primed>
      {#snippet empty()}
        <EmptyState
          title="No chips here"
          text="No test chip fell in this cell. Close this and choose a coloured one."
        />
      {/snippet}
    </Browser>
  {/if}
</Dialog>
