import { COMMA_LIST, type OptionsOf, option, switchOn } from '../../base/options.js';
import { extras, JUDGING, output, project, READING } from '../option-groups.js';

export const FIX_OPTIONS = {
  out: output('<file>', 'the repaired .glb, .fbx or .bvh (default: <name>.fixed.glb beside the input)'),
  dryRun: switchOn('say what would be repaired, and write nothing'),
  only: option(COMMA_LIST, '<repairs>', 'names of repairs, or ids of rules; comma-separated'),
  lockFeet: switchOn('also pin planted feet, with two-bone IK'),
  inPlace: switchOn('also remove root travel, and report its speed'),
  project: project('also judge it by a Godot, Unity or Unreal project’s loop flags and state machines'),
  extras,
  ...JUDGING,
  ...READING,
};

export type FixOptions = OptionsOf<typeof FIX_OPTIONS>;
