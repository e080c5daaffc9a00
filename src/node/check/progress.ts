import type { CheckOptions } from '../../core/commands/check/options.js';

/** What to call as each of a stage's `total` steps ends. */
export function counter(stage: string, total: number, { onStage }: CheckOptions): (path?: string) => void {
  let done = 0;
  return (path) => onStage?.(stage, { done: ++done, total, path });
}
