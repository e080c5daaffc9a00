import * as z from 'zod';
import { highest } from '../base/series.js';
import { count } from '../base/text.js';
import { isAccessory, MINOR_REACH } from '../profile/significance.js';
import { isSureProp, subjectOf } from '../profile/subject.js';
import { isOnLeg } from '../rig/limbs.js';
import { isHumanoid } from '../rig/roles.js';
import { misnamedPairsOf, type NamedPair } from '../rig/sides.js';
import { reachOf } from '../rig/size.js';
import { defineBuiltIn, inapplicable, SEEN, UNSEEN } from './api/fault.js';

export default defineBuiltIn({
  id: 'side-names',
  scope: 'file',
  summary: 'A limb is named for the other side of the body.',
  reports:
    'Joints named left that lie on the right of their twins: by where a humanoid’s toes, knees and elbows point, by an animal’s head, or by the other joints’ names. What is no limb of a humanoid or a quadruped is info.',
  blocks: 'Nothing.',
  options: z.strictObject({}),
  check({ file: { opened } }) {
    const { character } = opened;
    if (isSureProp(character)) return inapplicable('the subject is a prop');
    const { across, wrong, evidence } = misnamedPairsOf(character);
    if (across === 0) return inapplicable('no two joints are named as a left and a right');
    const hasLegs = ['humanoid', 'quadruped'].includes(subjectOf(character).value);
    const isLimb = ({ left }: NamedPair): boolean =>
      isHumanoid(character.roles) ? !isAccessory(character, left) : hasLegs && isOnLeg(character, left);
    const worst = highest(wrong, ({ left }) => reachOf(character)[left]);
    if (!worst) return [];
    const [left, right] = [worst.left, worst.right].map((node) => character.model.rig.names[node]);
    const more =
      wrong.length === across ? 'all such pairs are' : count(wrong.length - 1, 'other pair is', 'other pairs are');
    return [
      {
        size: wrong.some((pair) => isLimb(pair) && reachOf(character)[pair.left] > MINOR_REACH) ? SEEN : UNSEEN,
        joint: left,
        message: `${left} is on the body’s right and ${right} on its left, going by ${evidence}${wrong.length > 1 ? `; ${more} swapped too` : ''}`,
        hint: 'Clips that are retargeted to or from this rig come out mirrored or crossed. Swap the names in the source file, and export its mesh and all its clips again; or, if the rig was mirrored by a negative scale, undo that.',
      },
    ];
  },
});
