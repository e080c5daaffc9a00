import * as z from 'zod';
import { nearestOf } from '../base/json.js';
import { rounded } from '../base/text.js';
import { readClipName } from '../profile/clip-name.js';
import { clipId } from '../profile/identity.js';
import { kindOf } from '../profile/kind.js';
import { measuredSpeedOf } from '../profile/travel.js';
import { scaleOf } from '../rig/size.js';
import { successorOf } from '../states/find-clip.js';
import type { Fault } from './api/fault.js';
import { BROKEN, defineBuiltIn, inapplicable } from './api/fault.js';

const requirement = z
  .strictObject({
    name: z.string().optional(),
    id: z.string().optional().describe('From "motionqc inspect --json". It pins the very keys.'),
    loop: z.boolean().optional(),
    speed: z.number().nonnegative().optional().describe('Metres a second.'),
  })
  .refine(({ name, id }) => name ?? id, 'a required clip needs a "name" or an "id"');

export const requiredClipsSchema = z.array(z.union([z.string(), requirement]));

export default defineBuiltIn({
  id: 'clip-contract',
  scope: 'file',
  summary: 'A character lacks a clip that the game asks for.',
  reports: 'Each clip in "requiredClips" that is missing, or that does not loop or travel as stated.',
  blocks: 'Every one.',
  options: z.strictObject({
    clips: requiredClipsSchema.default([]).describe('The clips that the file must hold; "requiredClips" sets this.'),
    speedTolerance: z.number().positive().default(0.15).describe('The share by which speed may differ.'),
  }),
  check({ file: { opened: file }, options }) {
    if (options.clips.length === 0) return inapplicable('no clips are required');
    const { character, model, asset } = file;
    return options.clips.flatMap((entry): Fault[] => {
      const { name, id, loop, speed } =
        typeof entry === 'string' ? ({ name: entry } as z.infer<typeof requirement>) : entry;
      const label = name ?? id ?? '';
      const fault = (code: string, message: string, hint: string): Fault[] => [
        { size: BROKEN, code: `${code}:${label}`, message: `${asset.path} ${message}`, hint },
      ];
      const index = model.clips.findIndex((clip) =>
        id
          ? clipId(model, clip, asset.format === 'bvh') === id
          : [clip.name, readClipName(character, clip).text].includes(label),
      );
      if (index < 0) {
        const near =
          name && !id
            ? nearestOf(
                name,
                model.clips.map((clip) => clip.name),
              )
            : '';
        const successor =
          id &&
          successorOf(
            name ?? '',
            model.clips.map((clip) => ({ clip, label: readClipName(character, clip).text })),
          );
        const heir = successor
          ? ` An id changes with every edit, and its successor seems to be "${successor.clip.name}", now ${clipId(model, successor.clip, asset.format === 'bvh')}.`
          : '';
        return fault(
          'missing',
          `lacks the required clip "${label}"`,
          `Export it with the character, or add it with "motionqc pack".${near}${heir}`,
        );
      }
      const clip = file.sample(character.model.clips[index]);
      const [kind, measured] = [kindOf(clip), measuredSpeedOf(clip).value];
      const loops = loop !== undefined && loop !== (kind.value === 'loop');
      const speeds =
        speed !== undefined &&
        Math.abs(measured - speed) > options.speedTolerance * Math.max(speed, 0.3 * scaleOf(character));
      return [
        ...(loops
          ? fault(
              'loop',
              `has "${label}" as a ${kind.value} (${kind.evidence}), and it must ${loop ? '' : 'not '}loop`,
              'Mend the clip, or declare its "kind" so that it is judged as one.',
            )
          : []),
        ...(speeds
          ? fault(
              'speed',
              `has "${label}" at ${rounded(Math.round(100 * measured) / 100)} m/s, and it must be ${rounded(speed)} m/s`,
              'Retime the clip, or correct the contract.',
            )
          : []),
      ];
    });
  },
});
