import { inProject } from './task.js';
export const reviewTasks = {
  diff: async () => inProject((await import('../../core/operations/diff.js')).diffFiles),
};
