<!-- @component The keys for undo and redo: once for the page, and once in any dialog that changes labels. -->
<script lang="ts">
  import { redo, undo } from './commands.ts';
  import { useShortcuts } from '../core/shortcuts.svelte.ts';

  useShortcuts('Everywhere', [
    { keys: '$mod+z', title: 'Undo', run: undo },
    { keys: ['$mod+Shift+z', '$mod+y'], title: 'Redo', run: redo },
  ]);
</script>
