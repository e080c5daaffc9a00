import type { Model } from '../motion/model.js';
import { identifyRig, withoutRoles } from './identify.js';
import type { RigMap } from './rig-map.js';
import { isHumanoid, type RigRoles } from './roles.js';

export const SUBJECT_KINDS = ['humanoid', 'quadruped', 'creature', 'flyer', 'arms', 'head', 'prop'] as const;
export type SubjectKind = (typeof SUBJECT_KINDS)[number];

/** The joints that an engine takes for a humanoid's. */
export type EngineRoles = RigMap['joints'];

/** What the user says about a character. Each field replaces an inference. */
export interface CharacterFacts {
  /** Standing height, in the file's units. */
  size?: number;
  rigMap?: RigMap;
  /** They stand in where the joints' names and shape show no humanoid. */
  engineRoles?: EngineRoles;
  subject?: SubjectKind;
  isProp?: (meshName: string) => boolean;
}

/** The subject of measures that hold for a whole file. They are functions of it, each computed once. */
export class Character {
  readonly model: Model;
  readonly path: string;
  readonly facts: CharacterFacts;
  readonly roles: RigRoles;
  /** What tells it from the file's other characters; empty if there are none. */
  readonly name: string;

  constructor(model: Model, path: string, facts: CharacterFacts = {}, name = '') {
    this.name = name;
    this.model = model;
    this.path = path;
    this.facts = facts;
    const hasRoles = facts.rigMap || !facts.subject || facts.subject === 'humanoid' || facts.subject === 'arms';
    this.roles = hasRoles ? rolesOf(model, facts) : withoutRoles(`it is declared a ${facts.subject}`);
  }
}

function rolesOf(model: Model, { rigMap, engineRoles }: CharacterFacts): RigRoles {
  const found = identifyRig(model, rigMap);
  if (rigMap || !engineRoles || isHumanoid(found)) return found;
  const told = identifyRig(model, { name: 'unknown', marks: [], joints: engineRoles, twist: [], restCorrection: [] });
  return isHumanoid(told) ? { ...told, evidence: 'the engine’s avatar' } : found;
}
