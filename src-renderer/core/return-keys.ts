import { on } from 'svelte/events';

/**
 * A list or a slider that keeps the focus keeps the keys from the shortcuts. Inside this element, one that was set with the
 * pointer lets go at once. One that is worked by keys holds on, so that its arrows go on working, until Escape.
 */
export function returnKeys(element: HTMLElement): () => void {
  let byPointer = false;
  const release = ({ target }: Event): void => (target as HTMLElement).blur();
  const isControl = ({ target }: Event): boolean => (target as HTMLElement).matches('select, input');
  const stops = [
    on(element, 'pointerdown', () => (byPointer = true)),
    on(element, 'change', (event) => byPointer && isControl(event) && release(event)),
    on(element, 'keydown', (event) => {
      byPointer = false;
      if (event.key !== 'Escape' || !isControl(event)) return;
      event.preventDefault();
      release(event);
    }),
  ];
  return () => stops.forEach((stop) => stop());
}
