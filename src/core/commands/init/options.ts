import * as z from 'zod';
import { type OptionsOf, option, switchOff, switchOn, TEXT } from '../../base/options.js';

/** Reading more models than this would keep `init` busy for minutes. */
export const MOST_MODELS = 60;

export const INIT_OPTIONS = {
  /** The files, folders and globs from whose clips state sets are drafted. Default: the working folder, if it has few. */
  inputs: { schema: z.array(z.string()) },
  sets: switchOff('draft no state sets'),
  recipe: option(
    TEXT,
    '[folder]',
    'instead, draft a recipe for "build" from the models in a folder (default: this one)',
  ),
  blender: switchOn('instead, write the Blender add-on, motionqc-blender.zip'),
};

export type InitOptions = OptionsOf<typeof INIT_OPTIONS>;
