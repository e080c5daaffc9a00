/** Whether the user last opened or shut each <details> that has a key. */
const chosen = new Map<string | undefined, boolean>();

addEventListener('click', ({ target }) => {
  const details = (target as Element).closest('summary')?.closest('details');
  if (details?.dataset.key) chosen.set(details.dataset.key, !details.open);
});

/** Rebuilds part of `root`, and then puts back the focus, and opens or shuts what the user had. */
export function keepingState(root: HTMLElement, rebuild: () => void): void {
  const nameOf = (element: Element | null): string | null | undefined =>
    element?.matches('summary')
      ? `summary ${nameOf(element.parentElement)}`
      : element?.id || (element?.getAttribute('data-key') ?? element?.getAttribute('href'));
  const focused = document.activeElement;
  const focusedName = root.contains(focused) && nameOf(focused);
  rebuild();
  for (const details of root.querySelectorAll('details'))
    details.open = chosen.get(details.dataset.key) ?? details.open;
  if (!focusedName || document.activeElement === focused) return;
  const controls = [...root.querySelectorAll<HTMLElement>('a, button, input, select, summary, [tabindex]')];
  controls
    .find((control) => nameOf(control) === focusedName && control.checkVisibility())
    ?.focus({ preventScroll: true });
}
