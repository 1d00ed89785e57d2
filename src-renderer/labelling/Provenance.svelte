<!-- @component Who gave a target its class or set it aside, when and how. -->
<script lang="ts">
  import type { ChipDetails } from '../../src-preload/contract/chips.ts';
  import { when } from '../core/format.ts';

  const HOW = { manual: 'Labelled', imported: 'Label imported', accepted: 'Prediction accepted' };

  let { decision, how, decidedBy, decidedAt }: Pick<ChipDetails, 'decision' | 'how' | 'decidedBy' | 'decidedAt'> =
    $props();
</script>

{#if decision !== 'open' && how}
  <p class="small muted">
    {decision === 'labelled' ? HOW[how] : 'Set aside'}{decidedBy ? ` by ${decidedBy}` : ''}{decidedAt
      ? `, ${when(decidedAt)}`
      : ''}
  </p>
{/if}
