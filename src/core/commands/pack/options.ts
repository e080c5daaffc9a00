import { type OptionsOf, option, switchOff, TEXT } from '../../base/options.js';
import { extras, keep, output, READING } from '../option-groups.js';

export const DEFAULT_PACK_OUT = 'packed.glb';

export const PACK_OPTIONS = {
  onto: option(TEXT, '<file>', 'the character that is to hold them (default: a clips-only file)'),
  out: output('<file>', `the .glb, .fbx or .bvh to write (default: ${DEFAULT_PACK_OUT})`),
  keep,
  additive: switchOff('leave out additive clips'),
  extras,
  ...READING,
};

export type PackOptions = OptionsOf<typeof PACK_OPTIONS>;
