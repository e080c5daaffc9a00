import { plain, truncated } from '../core/base/escape.js';

const WIDTH = 24;

/** A bar on stderr, only where someone is watching. */
export function showProgress({ done, total, path = '' }: { done: number; total: number; path?: string }): void {
  const { stderr } = process;
  if (!stderr.isTTY) return;
  const filled = Math.round((WIDTH * done) / (total || 1));
  const bar = `${'█'.repeat(filled)}${'░'.repeat(WIDTH - filled)} ${done}/${total} ${plain(path)}`;
  stderr.write(`\r\x1b[2K${done < total ? truncated(bar, (stderr.columns || 80) - 1) : ''}`);
}
