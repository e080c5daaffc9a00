export const buildTasks = {};
