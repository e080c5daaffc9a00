/** What messages call each limb segment. */
export const PART_NAMES: Record<string, string> = {
  UpperArm: 'upper arms',
  LowerArm: 'forearms',
  UpperLeg: 'thighs',
  LowerLeg: 'shins',
};
