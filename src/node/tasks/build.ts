import { inProject } from './task.js';

export const buildTasks = {
  assemble: async () => inProject((await import('../../core/commands/build/assemble.js')).assemble),
  takeClips: async () => inProject((await import('../../core/commands/build/clips.js')).takeClips),
  makeMaster: async () => inProject((await import('../../core/commands/build/build.js')).makeMaster),
  buildTier: async () => inProject((await import('../../core/commands/build/build.js')).buildTier),
  gateOutputs: async () => inProject((await import('../../core/commands/build/gate.js')).gateOutputs),
  surveyFile: async () => inProject((await import('../../core/commands/build/draft-recipe.js')).surveyFile),
};
