/** What messages call each measured part. */
export const PART_NAMES: Record<string, string> = {
  UpperArm: 'upper arms',
  LowerArm: 'forearms',
  UpperLeg: 'thighs',
  LowerLeg: 'shins',
  trunk: 'trunk',
  shoulders: 'shoulder line',
  pelvis: 'pelvis',
  head: 'head',
};
