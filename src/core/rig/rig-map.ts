import * as z from 'zod';
import { MotionQcError } from '../base/errors.js';
import { parseWith, readJsonFile, suggest } from '../base/json.js';
import type { Platform } from '../base/platform.js';
import { RIG_MAPS } from './built-in.generated.js';
import { LIMB_PARTS, ROLES, type Role, SIDES } from './roles.js';

const SIDE = '{side}';
const role = z.enum([...ROLES, ...LIMB_PARTS.map((part) => SIDE + part)]);

export const rigMapSchema = z
  .strictObject({
    $schema: z.string().optional(),
    version: z.literal(1).default(1),
    name: z.string().describe('The rig family, as reports name it.'),
    sides: z
      .tuple([z.string(), z.string()])
      .default(['Left', 'Right'])
      .describe('What {side} stands for in a joint name: left, then right.'),
    marks: z
      .array(z.string())
      .default([])
      .describe('Text found only in this family’s joint names. It settles a tie with another map.'),
    joints: z
      .record(z.string(), role)
      .describe('Joint name to humanoid role. Of two names for one role, the first found wins.'),
    twist: z
      .record(z.string(), role)
      .default({})
      .describe('Twist joint name to the limb segment whose roll it carries.'),
    rest_correction: z
      .record(z.string(), z.tuple([z.number(), z.number(), z.number(), z.number()]))
      .default({})
      .describe(
        'Joint name to a quaternion (x, y, z, w), in the joint’s own axes, by which it is turned further once the rig has been brought into a T-pose.',
      ),
  })
  .meta({ title: 'motionqc rig map' });

export type RigMapFile = z.input<typeof rigMapSchema>;

/** A rig map with `{side}` written out. */
export interface RigMap {
  name: string;
  marks: string[];
  joints: [name: string, role: Role][];
  twist: [name: string, role: Role][];
  restCorrection: [name: string, rotation: number[]][];
}

function expand(file: z.output<typeof rigMapSchema>): RigMap {
  const bothSides = (table: Record<string, string>): [string, Role][] =>
    Object.entries(table).flatMap(([name, meaning]) =>
      (meaning.includes(SIDE) ? SIDES : ['']).map((side, at): [string, Role] => [
        name.replace(SIDE, file.sides[at]),
        meaning.replace(SIDE, side) as Role,
      ]),
    );
  return {
    name: file.name,
    marks: file.marks,
    joints: bothSides(file.joints),
    twist: bothSides(file.twist),
    restCorrection: Object.entries(file.rest_correction),
  };
}

let builtIn: Map<string, RigMap> | undefined;

/** The maps in rig-maps/, by file name. */
export function builtInRigMaps(): Map<string, RigMap> {
  builtIn ??= new Map(
    Object.entries(RIG_MAPS).map(([name, file]) => [name, expand(parseWith(rigMapSchema, file, name))]),
  );
  return builtIn;
}

function readRigMap(platform: Platform, path: string): RigMap {
  return expand(parseWith(rigMapSchema, readJsonFile(platform, path), path));
}

export function isRigMapPath(nameOrPath: string): boolean {
  return /[./\\]/.test(nameOrPath);
}

/** A built-in map by name, or a map file by path. */
export function loadRigMap(platform: Platform, nameOrPath: string): RigMap {
  const map = isRigMapPath(nameOrPath) ? readRigMap(platform, nameOrPath) : builtInRigMaps().get(nameOrPath);
  if (map) return map;
  throw new MotionQcError(
    'CONFIG_INVALID',
    `There is no rig map "${nameOrPath}".`,
    suggest(nameOrPath, [...builtInRigMaps().keys()]),
  );
}
