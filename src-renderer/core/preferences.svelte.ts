const KEY = 'preferences';
const defaults = { theme: 'dark' as 'dark' | 'light', tilePx: 96, rowShares: false };

/** How the analyst likes the interface. Changes are kept for the next visit. */
export const preferences = $state({ ...defaults, ...JSON.parse(localStorage.getItem(KEY) ?? '{}') } as typeof defaults);

$effect.root(() => {
  $effect(() => localStorage.setItem(KEY, JSON.stringify(preferences)));
  $effect(() => {
    document.documentElement.dataset.theme = preferences.theme;
  });
});
