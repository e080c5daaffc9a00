import { plain, truncated } from '../core/base/escape.js';

const WIDTH = 24;

/** A line on stderr that the next replaces, only where someone is watching. */
export function showStatus(text: string): void {
  const { stderr } = process;
  if (stderr.isTTY) stderr.write(`\r\x1b[2K${truncated(text, (stderr.columns || 80) - 1)}`);
}

export function showProgress({ done, total, path = '' }: { done: number; total: number; path?: string }): void {
  const filled = Math.round((WIDTH * done) / (total || 1));
  const bar = `${'█'.repeat(filled)}${'░'.repeat(WIDTH - filled)} ${done}/${total} ${plain(path)}`;
  showStatus(done < total ? bar : '');
}

/** Milliseconds of silence after which a log gets a line. */
const PATIENCE = 10_000;

/** The bar where someone is watching. In a log, a line now and then, so that a long run is not taken for a hung one. */
export function showOrLogProgress(): typeof showProgress {
  if (process.stderr.isTTY) return showProgress;
  let last = performance.now();
  return ({ done, total, path = '' }) => {
    if (done === total || performance.now() - last < PATIENCE) return;
    last = performance.now();
    process.stderr.write(`${done}/${total} ${plain(path)}\n`);
  };
}
