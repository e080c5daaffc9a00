import * as z from 'zod';
import { highest } from '../base/series.js';
import { count, degrees, listed } from '../base/text.js';
import { lineage } from '../motion/model.js';
import { bodyOf } from '../rig/body.js';
import { sideOf } from '../rig/names.js';
import { type Skeleton, skeletonsOf } from '../rig/skeleton.js';
import type { Fault } from './api/fault.js';
import { BROKEN, defineBuiltIn, inapplicable, SEEN, UNSEEN } from './api/fault.js';

/** Names that are one name to an engine. three.js drops these characters from track paths; Godot and Unreal replace them. */
function collisions({ joints }: Skeleton): string[][] {
  const groups = new Map<string, string[]>();
  for (const { name } of joints) {
    const stripped = name.replace(/[[\].:/]/g, '').replace(/\s/g, '_');
    groups.set(stripped, [...(groups.get(stripped) ?? []), name]);
  }
  return [...groups.values()].filter((names) => names.length > 1);
}

export default defineBuiltIn({
  id: 'skin-binding',
  scope: 'file',
  summary: 'The meshes and joints will not bind as intended.',
  reports: 'A part with no skin or no material; joint names that repeat or collide; a rest pose unlike the bind pose.',
  blocks:
    'Two joints with one name and one parent, which no engine can tell apart. A name that repeats by a slip, and a skeleton that moves no skin, warn; the rest is info.',
  options: z.strictObject({
    maxDegrees: z.number().min(1).default(5).describe('Degrees between a joint’s rest pose and bind pose.'),
  }),
  check({
    file: {
      opened: { model, character },
    },
    options,
  }) {
    if (model.skins.length === 0) return inapplicable('the file has no skin');
    const { rig, parts } = model;
    const skeletons = skeletonsOf(model);
    const findings: Fault[] = [];

    const clashes = skeletons.flatMap(collisions);
    if (clashes.length > 0) {
      const described = clashes.map((names) =>
        new Set(names).size === 1 ? `${names[0]} (${names.length} times)` : names.join(' and '),
      );
      const hint = 'Engines bind tracks by name, some after stripping punctuation. Give each joint a name of its own.';
      // Importers bind by path or by index, or number what repeats. Only siblings share a path.
      const sharesPath = (names: string[]): boolean => {
        const parents = rig.joints.filter((joint) => names.includes(rig.names[joint])).map((node) => rig.parents[node]);
        return new Set(parents).size < parents.length;
      };
      // Many rigs number or name the joints of each limb alike. One name twice, or a side's name twice, is a slip.
      const isSlip = clashes.length === 1 || clashes.some((names) => new Set(names).size > 1 || sideOf(names[0]));
      findings.push({
        size: clashes.some(sharesPath) ? BROKEN : isSlip ? SEEN : UNSEEN,
        code: 'ambiguous-name',
        joint: clashes[0][0],
        value: clashes.length,
        limit: 0,
        unit: 'names',
        message: `joint names repeat or collide: ${listed(described)}`,
        hint,
      });
    }

    const moved = new Set([...rig.joints, ...model.clips.flatMap(({ tracks }) => tracks.map(({ node }) => node))]);
    const named = (chosen: typeof parts): string[] => [...new Set(chosen.map(({ name }) => name))];
    const loose = named(
      parts.filter(({ skinning, node }) => !skinning && !lineage(rig, node).some((above) => moved.has(above))),
    );
    if (loose.length > 0) {
      const message = `no skin or joint moves ${listed(loose)}`;
      findings.push({
        // Beside the body, a loose mesh is as likely a collider, a floor or a prop that the game attaches.
        size: loose.every((name) => bodyOf(character).props.includes(name)) ? UNSEEN : SEEN,
        code: 'no-skin',
        value: loose.length,
        limit: 0,
        unit: 'meshes',
        message,
        hint: 'Bind it or parent it to a joint, or it stays behind when the character moves.',
      });
    }
    const bare = named(parts.filter(({ hasMaterial }) => !hasMaterial));
    if (bare.length > 0) {
      findings.push({
        size: UNSEEN,
        code: 'no-material',
        value: bare.length,
        limit: 0,
        unit: 'meshes',
        message: `no material is on ${listed(bare)}`,
        hint: 'Assign one, or it is drawn in the engine’s default.',
      });
    }

    const posed = skeletons
      .flatMap(({ unlikeBind }) => unlikeBind)
      .filter((joint) => joint.degrees > options.maxDegrees);
    const worst = highest(posed, (joint) => joint.degrees);
    if (worst) {
      const joint = rig.names[worst.node];
      const message = `the rest pose is not the bind pose on ${count(posed.length, 'joint')}; ${joint} is ${degrees(worst.degrees)} off`;
      const hint =
        'Export with the skeleton in its bind pose; retargeting and unkeyed joints start from the rest pose.';
      findings.push({
        size: UNSEEN,
        code: 'rest-not-bind',
        joint,
        value: worst.degrees,
        limit: options.maxDegrees,
        unit: 'deg',
        message,
        hint,
      });
    }
    return findings;
  },
});
