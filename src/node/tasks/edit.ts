import { inProject } from './task.js';

export const editTasks = {
  edit: async () => inProject((await import('../../core/operations/edit.js')).editFile),
  extras: async () => inProject((await import('../../core/operations/edit-extras.js')).writeExtras),
};
