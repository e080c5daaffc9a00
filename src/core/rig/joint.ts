import type { Vector3 } from '../base/algebra.js';
import type { Side } from './roles.js';
import type { Segment } from './segments.js';

/** Joints that have a role. `face` is a jaw or an eye. A `knuckle` starts a finger, and a `finger` joint is its middle one. */
type RoleKind =
  | 'spine'
  | 'neck'
  | 'collar'
  | 'shoulder'
  | 'elbow'
  | 'wrist'
  | 'knuckle'
  | 'finger'
  | 'thumb'
  | 'hip'
  | 'knee'
  | 'ankle'
  | 'toes'
  | 'face';

/**
 * Joints that are known by their place: down a leg, down any other limb, along the backbone as far as the head (`link`),
 * or in what else hangs on the body, such as a tail. A `roll` joint lies within a bone, to spread its twist.
 */
type ShapeKind = 'legRoot' | 'leg' | 'paw' | 'limbRoot' | 'limb' | 'link' | 'appendage' | 'roll';

export type JointKind = RoleKind | ShapeKind;

/** Where two segments meet. Its axes are unit vectors in the neutral pose's world, where every angle is 0. */
export interface Joint {
  kind: JointKind;
  bodySide?: Side;
  above: Segment;
  below: Segment;
  /** Along the lower segment. */
  bone: Vector3;
  /** Where flexion takes the bone. */
  front: Vector3;
  /** Away from the body's middle for a leg, up for an arm, towards the thumb for a finger, and left for the trunk. */
  side: Vector3;
  /** -1 on one side of the body, so that a twist has one sign on both. */
  handedness: number;
  /** Its mirror image, whose angles mean the same as its own. */
  twin?: Joint;
  /** In a creature's limb, which is not straight in its neutral pose: along the upper segment. */
  straight?: Vector3;
  /** It is in a leg that stands under the body, and so swings fore and aft. Its `side` is the body's. */
  isUpright?: boolean;
  /** The rest of its limb hangs from it: it is a creature's elbow or knee, or a twist joint in the chain. */
  isMiddle?: boolean;
  /** For a knuckle, the next one towards the thumb. */
  neighbour?: Joint;
}
