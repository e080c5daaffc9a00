import { budget } from './budget.js';
import { characterSize } from './character-size.js';
import { clipContract } from './clip-contract.js';
import { clipTiming } from './clip-timing.js';
import { facing } from './facing.js';
import { floating } from './floating.js';
import { footSlide } from './foot-slide.js';
import { frozenClip } from './frozen-clip.js';
import { gltfValidator } from './gltf-validator.js';
import { groundPenetration } from './ground-penetration.js';
import { headingJump } from './heading-jump.js';
import { jitter } from './jitter.js';
import { loopSeam } from './loop-seam.js';
import { posePop } from './pose-pop.js';
import { quaternionFlip } from './quaternion-flip.js';
import { restPoseFrame } from './rest-pose-frame.js';
import type { Rule } from './rule.js';
import { scaleDrift } from './scale-drift.js';
import { skeletonMatch } from './skeleton-match.js';
import { skinBinding } from './skin-binding.js';

export const BUILT_IN_RULES: Rule[] = [
  loopSeam,
  groundPenetration,
  scaleDrift,
  headingJump,
  quaternionFlip,
  gltfValidator,
  skeletonMatch,
  floating,
  footSlide,
  posePop,
  jitter,
  restPoseFrame,
  clipTiming,
  frozenClip,
  facing,
  characterSize,
  skinBinding,
  budget,
  clipContract,
];
