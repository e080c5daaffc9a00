import { h, isDark } from './dom.js';

const STORED = 'motionqc.theme';

/** Whatever paints its own colours listens for this event. */
const announce = (): boolean => dispatchEvent(new Event('themechange'));

/** A page in a sandboxed frame has no storage, and then a choice lasts only until it is reloaded. */
function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch {}
}

export function restoreTheme(): void {
  withStorage((storage) => {
    const theme = storage.getItem(STORED);
    if (theme === 'dark' || theme === 'light') document.documentElement.dataset.theme = theme;
  });
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', announce);
}

export function themeButton(): HTMLElement {
  const onclick = (): void => {
    const theme = isDark() ? 'light' : 'dark';
    document.documentElement.dataset.theme = theme;
    withStorage((storage) => storage.setItem(STORED, theme));
    announce();
  };
  const name = 'Switch between light and dark';
  return h('button', { type: 'button', id: 'theme', onclick, title: name, 'aria-label': name });
}
