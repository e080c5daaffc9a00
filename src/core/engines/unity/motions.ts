import type { ClipUse } from '../../states/state-set.js';
import type { GraphWalk } from '../graph-walk.js';
import { NOTHING, type Pose, played } from '../pose.js';
import type { Assets } from './assets.js';
import { flattened } from './blend-trees.js';
import type { OwnClip } from './own-clips.js';
import type { Cast } from './scenes.js';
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
  doubt?: string;
}

/** Reads what states play: clips, and blend trees of them. */
export class MotionReader {
  /** Every use that was read, and the clip of each that is no model's. */
  readonly uses: ClipUse[] = [];
  readonly own = new Map<ClipUse, OwnClip>();
  readonly #cast?: Cast;
  readonly #assets: Assets;
  readonly #overrides: Overrides;
  readonly #walk: GraphWalk;

  constructor(assets: Assets, overrides: Overrides, walk: GraphWalk, cast?: Cast) {
    this.#cast = cast;
    this.#assets = assets;
    this.#overrides = overrides;
    this.#walk = walk;
  }

  /** Undefined if all that it plays moves no 3D node. */
  ofState({ file, fields }: UnityObject, motion: unknown = fields.m_Motion): Pose | undefined {
    return this.#motion(file, referenceIn(motion), {
      speed: numberIn(fields.m_Speed, 1),
      offset: isOn(fields.m_CycleOffsetParameterActive) ? 0 : numberIn(fields.m_CycleOffset),
      isMirrored: isOn(fields.m_Mirror) && !isOn(fields.m_MirrorParameterActive),
      doubt: isOn(fields.m_TimeParameterActive) ? 'a parameter sets its time' : undefined,
    });
  }

  #motion(from: string, reference: Reference | undefined, playback: Playback): Pose | undefined {
    if (!reference) return NOTHING;
    const tree = this.#assets.objectAt(from, reference);
    if (tree?.type === 'BlendTree') return this.#walk.into(tree, () => this.#blendTree(tree, playback));
    const { use, own } = this.#assets.clipAt(from, this.#overrides.get(keyOf(reference)) ?? reference);
    if (own && this.#isLeftOut(own)) return undefined;
    // Only a humanoid can be mirrored.
    const isHumanoid = own ? own.moves === 'muscles' : this.#assets.models.get(use.file ?? '')?.isHumanoid === true;
    const mirrors = playback.isMirrored && isHumanoid;
    const offset = (use.offset ?? 0) + playback.offset;
    const pose = played({
      ...use,
      speed: playback.speed === 1 ? undefined : playback.speed,
      offset: (use.loop && offset - Math.floor(offset)) || undefined,
      isMirrored: mirrors ? !use.isMirrored : use.isMirrored,
      doubt: playback.doubt ?? (mirrors && use.loop ? MIRRORED_LOOP : undefined),
    });
    this.uses.push(pose.use);
    if (own) this.own.set(pose.use, own);
    return pose;
  }

  /** Sprites and interfaces have transforms too. What the Animator has under it tells, or else what the clip drives. */
  #isLeftOut({ moves, isFlat }: OwnClip): boolean {
    if (moves !== 'nodes') return moves === 'nothing';
    return this.#cast?.isFlat || (isFlat && !this.#cast?.models.length);
  }

  /** The children of a direct tree each have a weight of their own, and are taken one at a time, like points on a line. */
  #blendTree({ file, fields }: UnityObject, above: Playback): Pose | undefined {
    const type = numberIn(fields.m_BlendType);
    const positionOf = ({ m_Threshold, m_Position }: Fields, at: number): number | [number, number] => {
      if (type === ONE_AXIS || type === DIRECT) return type === DIRECT ? at : numberIn(m_Threshold);
      return [numberIn(fieldsIn(m_Position).x), numberIn(fieldsIn(m_Position).y)];
    };
    const children = listIn(fields.m_Childs);
    const points = children.flatMap((child, at) => {
      const pose = this.#motion(file, referenceIn(child.m_Motion), {
        speed: above.speed * numberIn(child.m_TimeScale, 1),
        offset: above.offset + numberIn(child.m_CycleOffset),
        isMirrored: above.isMirrored !== isOn(child.m_Mirror),
        doubt: type === DIRECT ? 'a script sets the weights of its direct blend tree' : above.doubt,
      });
      return pose ? { at: positionOf(child, at), pose } : [];
    });
    if (points.length === 0 && children.length > 0) return undefined;
    return {
      kind: 'blend',
      name: textIn(fields.m_Name),
      points: flattened(points),
      sync: 'phase',
      isUnordered: type === DIRECT || points.some(({ pose }) => pose.kind === 'blend'),
    };
  }
}
