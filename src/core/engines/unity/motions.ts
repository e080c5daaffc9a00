import type { GraphWalk } from '../graph-walk.js';
import { NOTHING, type Pose, played } from '../pose.js';
import type { Assets } from './assets.js';
import {
  type Fields,
  fieldsIn,
  isOn,
  listIn,
  numberIn,
  type Reference,
  referenceIn,
  textIn,
  type UnityObject,
} from './yaml.js';

/** BlendTreeType; those between are the 2D ones. */
const [ONE_AXIS, DIRECT] = [0, 4];
const MIRRORED_LOOP = 'the controller mirrors a loop, and the phase at which Unity then plays it is not known';

/** The clips that an override controller puts in place of others, by `keyOf` those. */
export type Overrides = Map<string, Reference>;

export const keyOf = ({ guid, id }: Reference): string => `${guid} ${id}`;

/** What the state and the blend trees above a motion do to it. */
interface Playback {
  speed: number;
  offset: number;
  isMirrored: boolean;
  unknown?: string;
}

/** Reads what states play: clips, and blend trees of them. */
export class MotionReader {
  readonly #assets: Assets;
  readonly #overrides: Overrides;
  readonly #walk: GraphWalk;

  constructor(assets: Assets, overrides: Overrides, walk: GraphWalk) {
    this.#assets = assets;
    this.#overrides = overrides;
    this.#walk = walk;
  }

  ofState({ file, fields }: UnityObject, motion: unknown = fields.m_Motion): Pose {
    return this.#motion(file, referenceIn(motion), {
      speed: numberIn(fields.m_Speed, 1),
      offset: isOn(fields.m_CycleOffsetParameterActive) ? 0 : numberIn(fields.m_CycleOffset),
      isMirrored: isOn(fields.m_Mirror) && !isOn(fields.m_MirrorParameterActive),
      unknown: isOn(fields.m_TimeParameterActive) ? 'a parameter sets its time' : undefined,
    });
  }

  #motion(from: string, reference: Reference | undefined, playback: Playback): Pose {
    if (!reference) return NOTHING;
    const tree = this.#assets.objectAt(from, reference);
    if (tree?.type === 'BlendTree') return this.#walk.into(tree, () => this.#blendTree(tree, playback));
    const use = this.#assets.clipAt(from, this.#overrides.get(keyOf(reference)) ?? reference);
    // Only a humanoid can be mirrored.
    const mirrors = playback.isMirrored && this.#assets.models.get(use.file ?? '')?.isHumanoid === true;
    const offset = (use.offset ?? 0) + playback.offset;
    return played({
      ...use,
      speed: playback.speed === 1 ? undefined : playback.speed,
      offset: (use.loop && offset - Math.floor(offset)) || undefined,
      isMirrored: mirrors ? !use.isMirrored : use.isMirrored,
      unknown: use.unknown ?? playback.unknown ?? (mirrors && use.loop ? MIRRORED_LOOP : undefined),
    });
  }

  #blendTree({ file, fields }: UnityObject, above: Playback): Pose {
    const type = numberIn(fields.m_BlendType);
    const positionOf = ({ m_Threshold, m_Position }: Fields): number | [number, number] =>
      type === ONE_AXIS ? numberIn(m_Threshold) : [numberIn(fieldsIn(m_Position).x), numberIn(fieldsIn(m_Position).y)];
    const points = listIn(fields.m_Childs).map((child) => ({
      at: positionOf(child),
      pose: this.#motion(file, referenceIn(child.m_Motion), {
        speed: above.speed * numberIn(child.m_TimeScale, 1),
        offset: above.offset + numberIn(child.m_CycleOffset),
        isMirrored: above.isMirrored !== isOn(child.m_Mirror),
        unknown: above.unknown,
      }),
    }));
    if (type === DIRECT)
      return { kind: 'mix', through: 'a direct blend tree, whose weights a script sets', inputs: points };
    return { kind: 'blend', name: textIn(fields.m_Name), points, sync: 'phase' };
  }
}
