import { statSync } from 'node:fs';

/** Milliseconds. Some disks keep times this coarsely, so a newer file could change again and keep its time. */
const TIME_GRAIN = 2000;

/** Undefined for a file that is not there, or is too new to be told from its next version. */
function stampOf(path: string): string | undefined {
  try {
    const { ino, size, mtimeMs, ctimeMs } = statSync(path);
    return Date.now() - Math.max(mtimeMs, ctimeMs) > TIME_GRAIN ? [ino, size, mtimeMs, ctimeMs].join() : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Remembers what `read` makes of each file for as long as its size and times hold, as git's index does. So a process that
 * checks again and again need not read a whole library to learn that one file of it changed.
 */
export function whileUnchanged<Value>(read: (path: string) => Promise<Value>): (path: string) => Promise<Value> {
  const known = new Map<string, { stamp: string; value: Value }>();
  return async (path) => {
    const stamp = stampOf(path);
    const kept = known.get(path);
    if (kept && kept.stamp === stamp) return kept.value;
    const value = await read(path);
    if (stamp) known.set(path, { stamp, value });
    return value;
  };
}
