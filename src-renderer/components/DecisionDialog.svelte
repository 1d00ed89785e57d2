<!-- @component Asks who decides and why, for the history. -->
<script lang="ts">
  import type { Decision } from '../../src-preload/contract/models.ts';
  import type { Closable } from '../core/dialogs.svelte.ts';
  import { status } from '../core/status.svelte.ts';
  import Dialog from './Dialog.svelte';
  import Notice from './Notice.svelte';

  interface Props extends Closable {
    title: string;
    verb: string;
    consequence: string;
    /** What speaks against the decision. If anything does, a reason must be given. */
    objections?: string[];
    decide: (decision: Decision) => Promise<unknown>;
  }

  let { title, verb, consequence, objections = [], decide, close }: Props = $props();
  let by = $state(status.user);
  let reason = $state('');

  const required = $derived(objections.length > 0);

  async function submit(): Promise<void> {
    await decide({ by, reason });
    close();
  }
</script>

<Dialog {title} {close} onsubmit={submit}>
  <p>{consequence}</p>
  {#if required}
    <Notice tone="warn">
      <ul>
        {#each objections as text, index (index)}<li>{text}</li>{/each}
      </ul>
    </Notice>
  {/if}
  <label class="field">
    <span>Reason <span class="muted">({required ? 'required' : 'optional'})</span></span>
    <input {required} data-autofocus bind:value={reason} />
  </label>
  <label class="field">Decided by <input required bind:value={by} /></label>
  {#snippet actions()}
    <button type="button" onclick={() => close()}>Cancel</button>
    <button class="primary" disabled={required && !reason.trim()}>{verb}</button>
  {/snippet}
</Dialog>

<style>
  ul {
    padding-left: 16px;
    list-style: disc;
  }
</style>
