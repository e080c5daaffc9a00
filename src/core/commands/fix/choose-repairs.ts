import { MotionQcError } from '../../base/errors.js';
import { suggest } from '../../base/json.js';
import type { Rule } from '../../config/rules.js';
import { IN_PLACE, removeRootMotion } from '../../edit/root-motion.js';
import { REPAIR_STAGES, type Repair } from '../../rules/api/define.js';

/** A repair, and the rules whose findings it changes. The first of them is its own. */
export interface ChosenRepair extends Repair<unknown> {
  name: string;
  rules: string[];
}

export interface RepairChoice {
  /** Names of repairs, or ids of the rules that they mend. Default: all that need no asking. */
  only?: string[];
  /** Also pin planted feet, with two-bone IK. */
  lockFeet?: boolean;
  /** Also remove root travel. */
  inPlace?: boolean;
}

/** Travel is no fault, so no rule owns this. */
const REMOVE_TRAVEL: ChosenRepair = {
  name: 'in-place',
  rules: [],
  stage: 'travel',
  onRequest: true,
  apply: ({ sampled, sample }) => ({ keys: removeRootMotion(sampled, IN_PLACE, sample) }),
};

/** The repairs to try, in the order of their stages. */
export function chooseRepairs(rules: Rule[], { only, lockFeet, inPlace }: RepairChoice = {}): ChosenRepair[] {
  const all = [
    ...rules.flatMap(({ id, repairs }) =>
      repairs.map((repair) => ({ ...repair, rules: [id, ...(repair.alsoMends ?? [])] })),
    ),
    REMOVE_TRAVEL,
  ];
  const wordsFor = ({ name, rules: mended }: ChosenRepair): string[] => [name, ...mended];
  const unknown = only?.find((word) => !all.flatMap(wordsFor).includes(word));
  if (unknown !== undefined)
    throw new MotionQcError(
      'USAGE',
      `There is no repair "${unknown}".`,
      suggest(unknown, [...new Set(all.map(({ name }) => name))]),
    );
  const asked = [lockFeet && 'lock-feet', inPlace && 'in-place'];
  const turn = ({ stage = 'pose' }: ChosenRepair): number => REPAIR_STAGES.indexOf(stage);
  return all
    .filter(
      (repair) =>
        asked.includes(repair.name) ||
        (only ? wordsFor(repair).some((word) => only.includes(word)) : !repair.onRequest),
    )
    .sort((a, b) => turn(a) - turn(b));
}
