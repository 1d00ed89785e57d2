import GitCompareArrows from '@lucide/svelte/icons/git-compare-arrows';
import House from '@lucide/svelte/icons/house';
import Layers from '@lucide/svelte/icons/layers';
import LayoutGrid from '@lucide/svelte/icons/layout-grid';
import MapPinned from '@lucide/svelte/icons/map-pinned';
import Radar from '@lucide/svelte/icons/radar';
import type { Component } from 'svelte';
import type { WorkspaceId } from '../core/navigation.svelte.ts';

interface Workspace {
  title: string;
  icon: Component<{ size: number }>;
  load: () => Promise<{ default: Component }>;
}

/** In the order of the rail. All but Start are shown only while a project is open. */
export const workspaces: Record<WorkspaceId, Workspace> = {
  start: { title: 'Start', icon: House, load: () => import('../start/Start.svelte') },
  scenes: { title: 'Scenes', icon: Radar, load: () => import('../scenes/Scenes.svelte') },
  chips: { title: 'Chips', icon: LayoutGrid, load: () => import('../chips/Chips.svelte') },
  update: { title: 'Update', icon: GitCompareArrows, load: () => import('../update/Update.svelte') },
  models: { title: 'Models', icon: Layers, load: () => import('../models/Models.svelte') },
  sites: { title: 'Sites', icon: MapPinned, load: () => import('../sites/Sites.svelte') },
};
