import * as z from 'zod';
import { count, listed } from '../base/text.js';
import { firstBrokenKey } from '../measure/keys.js';
import { activityOf } from '../profile/activity.js';
import { isStray } from '../profile/leftover.js';
import { defineBuiltIn, SEEN, UNSEEN } from './api/fault.js';

export default defineBuiltIn({
  id: 'leftover-take',
  scope: 'file',
  summary: 'The file holds takes that no game plays.',
  reports:
    'Once for a file: other objects’ actions that an exporter put on the character, empty takes, and empty copies of a take. What other rules find in them is info.',
  blocks: 'Nothing. The empty take that a tool adds to every export, and a take of another mesh, are info.',
  options: z.strictObject({}),
  check({ file: { opened } }) {
    const clips = opened.character.model.clips
      .filter((keys) => !firstBrokenKey(keys))
      .map((keys) => opened.sample(keys));
    const leftovers = clips.filter((clip) => activityOf(clip).value === 'leftover');
    const strays = leftovers.filter(isStray);
    const shown = strays.length > 0 ? strays : leftovers;
    const [example] = shown;
    if (!example) return [];
    const names = shown.map(({ motion }) => motion.clip.name);
    return [
      {
        size: strays.length > 0 ? SEEN : UNSEEN,
        value: names.length,
        limit: 0,
        unit: 'takes',
        message: `${count(names.length, 'take')} of ${clips.length} ${names.length > 1 ? 'are' : 'is'} left over: ${listed(names, 4)} (in ${example.motion.clip.name}, ${activityOf(example).evidence})`,
        hint: 'Leave out of the export those that the game does not play; in Blender, turn off "All Actions" and export NLA strips. If it plays one on this body, declare its "activity".',
      },
    ];
  },
});
