// What is to be drawn. Nodes are glTF node indices; lengths are in world units.

/** How to draw one model. */
export interface SkeletonView {
  /** Each bone as its two ends and its side: 0 centre, 1 left, 2 right. */
  bones: [parent: number, child: number, side: number][];
  hips: number;
  /** The character's height. */
  size: number;
}

/** One steady camera for a whole clip. */
export interface Framing {
  floor: number;
  size: number;
  /** Degrees from +Z that the character faces at the start. */
  facing: number;
  /** World x and z of the middle of the action; when `follow` is set, its offset from the hips. */
  centre: [number, number];
  /** Whether the camera keeps pace with the hips, for clips that cross more floor than a picture holds. */
  follow: boolean;
  /** Half the width of the action seen from the front quarter, then from the side. */
  halfWidths: [number, number];
  bottom: number;
  top: number;
  /** The nodes whose meshes are drawn solid; the others are helpers and scenery, drawn faintly. Default: all. */
  solid?: number[];
  /** The subject has no floor, so nothing is marked as under it. */
  floorless?: boolean;
}

export interface Marker {
  /** Or -1. */
  node: number;
  /** In world space, where the place is not the node's own. */
  position?: [number, number, number];
  severity: 'error' | 'warning' | 'info';
}

/** A marker on another frame than its own. Its position holds only there, so it goes with its node, if it has one. */
export function offItsFrame(marker: Marker | undefined): Marker | undefined {
  return marker && marker.node >= 0 ? { ...marker, position: undefined } : undefined;
}

/** A camera of one shot's own, on its marker. */
export interface CloseUp {
  /** Half the width that it holds. */
  radius: number;
  /** Degrees round from the subject's front, for each view. */
  bearings: Record<Strip['view'], number>;
}

/** Degrees round from the subject's front, towards its left. */
export const BEARINGS: CloseUp['bearings'] = { quarter: 35, side: 90 };

/** One model playing one clip in a picture. */
export interface ShownModel {
  /** Its place among the loaded models. */
  model: number;
  /** Or -1 for the rest pose. */
  clip: number;
  skeleton: SkeletonView;
  /** Drawn see-through over the others. */
  ghost?: boolean;
}

/** One row of pictures. */
export interface Strip {
  view: 'quarter' | 'side';
  framing: Framing;
  /** The first one is followed and marked. */
  shown: ShownModel[];
}

/** A grid of pictures: a row for each strip, a column for each shot. */
export interface SheetPlan {
  tile: [width: number, height: number];
  strips: Strip[];
  /** `morph` names a target that is shown at full weight. */
  shots: { time: number; marker?: Marker; closeUp?: CloseUp; morph?: string }[];
}
