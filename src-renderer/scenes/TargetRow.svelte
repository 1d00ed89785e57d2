<script lang="ts">
  import GraduationCap from '@lucide/svelte/icons/graduation-cap';
  import { untrack } from 'svelte';
  import type { SceneTarget } from '../../src-preload/contract/scenes.ts';
  import {
    classIdOf,
    decisionOf,
    isUnknown,
    lonLatText,
    pixelText,
    possibleIdOf,
    sizeOf,
    sizeText,
  } from '../../src-preload/shared/target-list.ts';
  import type { Geometry } from '../../src-preload/shared/terms.ts';
  import ClassName from '../components/ClassName.svelte';
  import GreyImage from '../components/GreyImage.svelte';
  import { classes } from '../core/classes.svelte.ts';
  import type { TargetViews } from './target-views.svelte.ts';

  let { target, views, geometry }: { target: SceneTarget; views: TargetViews; geometry: Geometry } = $props();

  const viewOf = untrack(() => views).follow(() => target);
  const view = $derived(viewOf());
  const { id, origin, score, strength, proposedClass, note, teaches } = $derived(target);
  const decision = $derived(decisionOf(target));
  const name = $derived(classes.byId.get(classIdOf(target) ?? -1)?.name);
  const possible = $derived(classes.byId.get(possibleIdOf(target) ?? -1));
  const merit = $derived(strength === null ? score?.toFixed(2) : `${strength.toFixed(0)} dB`);
</script>

<span class="thumbnail">
  {#if view}<GreyImage image={view.thumbnail} />{/if}
</span>
<span class="lines grow">
  <span class="row">
    <span class="id number">#{id}</span>
    <span class="grow row">
      {#if name !== undefined}
        <ClassName {name} />
      {:else if possible}
        <span class="badge accent">possibly</span><ClassName name={possible.name} />
      {:else if isUnknown(target)}
        <span class="badge warn">unknown</span>
      {:else if proposedClass === null}
        <span class="muted">No class</span>
      {/if}
      {#if proposedClass !== null && name === undefined}
        <span class="muted truncate" title="What another tool took it for">{proposedClass}?</span>
      {/if}
    </span>
    {#if teaches}
      <span class="muted row" role="img" aria-label="In the training or test set" title="In the training or test set">
        <GraduationCap size={14} />
      </span>
    {/if}
    {#if decision !== 'open'}
      <span class={['badge', name !== undefined && 'good']}>{decision}</span>
    {:else if name !== undefined}
      <span class="small muted">predicted</span>
    {/if}
  </span>
  <span class="row detail">
    <span class="grow truncate">{sizeText(sizeOf(target, geometry))}</span>
    <span class={{ drawn: origin === 'drawn' }}>{origin}{origin === 'detected' && merit ? `, ${merit}` : ''}</span>
  </span>
  <span class="row detail">
    <span>{view && (view.position ? lonLatText(view.position) : pixelText(target.box))}&nbsp;</span>
    {#if note}<span class="note grow truncate" title={note}>{note}</span>{/if}
  </span>
</span>

<style>
  .thumbnail {
    flex: none;
    width: 46px;
    height: 46px;
    overflow: hidden;
    border-radius: 4px;
    background: var(--canvas);
  }
  .row {
    gap: 6px;
  }
  .id {
    color: var(--text-muted);
    font-size: 12px;
  }
  .detail {
    color: var(--text-muted);
    font-size: 11px;
    font-variant-numeric: tabular-nums;
    line-height: 14px;
    white-space: nowrap;
  }
  .drawn {
    color: var(--accent);
  }
  .note {
    color: var(--text);
    font-style: italic;
    text-align: right;
  }
</style>
