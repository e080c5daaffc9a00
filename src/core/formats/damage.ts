import { MotionQcError, messageOf } from '../base/errors.js';

const INVALID = { glb: 'GLTF_INVALID', gltf: 'GLTF_INVALID', fbx: 'FBX_INVALID', bvh: 'BVH_INVALID' } as const;

/** Whatever a reader throws, as a coded error. */
export function asDamage(format: keyof typeof INVALID, error: unknown): MotionQcError {
  if (error instanceof MotionQcError) return error;
  return new MotionQcError(
    INVALID[format],
    `The ${format.toUpperCase()} data is damaged: ${messageOf(error)}`,
    'Export the file again, and check that it was copied whole and as binary.',
  );
}
