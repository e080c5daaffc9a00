import { keyRest } from '../../edit/key-rest.js';
import { defineStateRule } from '../api/state-rule.js';
import { engineFindings, graphFindings, leakFindings } from './flow.js';
import { seamFindings, snapFindings } from './loops.js';
import { mistakesIn } from './mistakes.js';
import { options } from './options.js';

export default defineStateRule({
  id: 'state-set',
  summary: 'A state set cannot be played as it is declared.',
  reports:
    'A clip that is missing, ambiguous or on another skeleton; a name that is no state; a range outside its clip; a loop that does not close, or whose travel the engine leaves in the pose; a state that cannot be reached or left; a joint that one state keys and the next does not.',
  blocks: 'All but the last two, and a seam only where `loop-seam` would block it.',
  options,
  check(context) {
    const { set } = context;
    const states = [...set.states.values()];
    return [
      ...mistakesIn(set),
      ...states.flatMap((state) => state.members.flatMap((member) => seamFindings(context, state, member))),
      ...snapFindings(context),
      ...engineFindings(set),
      ...graphFindings(context),
      ...leakFindings(context),
      ...states.flatMap(({ name, obstacles }) =>
        obstacles.flatMap((own) => (own.kind === 'unplayable' ? { state: name, skipped: own.reason } : [])),
      ),
    ];
  },
  repair: { name: 'rest-keys', apply: ({ sampled }) => ({ keys: keyRest(sampled) }) },
});
