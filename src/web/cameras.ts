import { type Camera, MathUtils, OrthographicCamera, PerspectiveCamera, Vector3 } from 'three';
import { BEARINGS, type CloseUp, type Framing, type Strip } from '../core/pictures/plan.js';

const FIELD_OF_VIEW = 24;
const TANGENT = Math.tan(MathUtils.degToRad(FIELD_OF_VIEW / 2));
/** Degrees down from the vertical. The side view is level, so that the floor is a line. */
const ELEVATIONS = { quarter: 76, side: 90 };

/** A camera, and the point that it looks at. */
export interface Aim {
  camera: PerspectiveCamera | OrthographicCamera;
  target: Vector3;
}

/** `half` is half the height that it holds at the target; `bearing` is in degrees from +Z. */
function aim(view: Strip['view'], bearing: number, target: Vector3, half: number, aspect: number): Aim {
  const distance = (half * 1.08) / TANGENT;
  const camera =
    view === 'side'
      ? new OrthographicCamera(-half * aspect, half * aspect, half, -half, distance / 20, distance * 20)
      : new PerspectiveCamera(FIELD_OF_VIEW, aspect, distance / 20, distance * 20);
  camera.position
    .setFromSphericalCoords(distance, MathUtils.degToRad(ELEVATIONS[view]), MathUtils.degToRad(bearing))
    .add(target);
  camera.lookAt(target);
  return { camera, target };
}

/** Holds the whole action at `aspect`. `anchor` is where the hips are. */
export function frameCamera(view: Strip['view'], framing: Framing, aspect: number, anchor: Vector3): Aim {
  const { centre, follow, bottom, top, halfWidths, facing } = framing;
  const half = Math.max((top - bottom) / 2, halfWidths[0] / aspect, halfWidths[1] / aspect) * 1.1;
  const target = new Vector3(centre[0], (bottom + top) / 2, centre[1]);
  if (follow) target.add(anchor.clone().setY(0));
  return aim(view, facing + BEARINGS[view], target, half, aspect);
}

export function closeCamera(
  view: Strip['view'],
  { facing }: Framing,
  aspect: number,
  place: Vector3,
  { radius, bearings }: CloseUp,
): Aim {
  return aim(view, facing + bearings[view], place, radius / aspect, aspect);
}

/** Half the height, in world units, that a picture holds at the depth of a point. */
export function halfHeightAt(camera: Camera, point: Vector3): number {
  return camera instanceof OrthographicCamera ? camera.top : camera.position.distanceTo(point) * TANGENT;
}
