import { inProject } from './task.js';

export const reviewTasks = {
  diff: async () => inProject((await import('../../core/operations/diff.js')).diffFiles),
  compareVersions: async () => inProject((await import('../../core/operations/review.js')).compareVersions),
  previewRepair: async () => inProject((await import('../../core/operations/review.js')).previewRepair),
};
