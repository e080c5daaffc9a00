import { Vector3 } from '../../base/algebra.js';
import { lazy } from '../../base/lazy.js';
import { highest } from '../../base/series.js';
import { exposedArea, type Sides } from '../../measure/exposure.js';
import { firstBrokenKey } from '../../measure/keys.js';
import { type Agreement, ownAgreementOf } from '../../measure/normals.js';
import { type Shape, shapeIn } from '../../measure/patches.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { isHelper, jointOf, skinBonesOf } from '../../measure/skin-shape.js';
import { matrixAt, restWorld } from '../../motion/kinematics.js';
import { lineage, MATRIX, type Model, type Part } from '../../motion/model.js';
import { poseBones } from '../../motion/skinning.js';
import { topologyOf } from '../../motion/topology.js';
import type { Fault } from '../api/fault.js';
import type { FileSubject } from '../api/file-subject.js';

/** Per part, 1 for each triangle that is at fault. */
export type Marks = Map<Part, Uint8Array>;

/** A file's meshes as a player sees them on one frame, or at rest. Nothing is skinned until a fault is sized. */
export class View {
  /** Without helpers, and without scenery, which may be a room or a sky. */
  readonly parts: Part[];
  readonly #model: Model;
  readonly #world: Float64Array;
  readonly #bones: Float64Array;
  readonly #when: Pick<Fault, 'shownIn' | 'frame'>;
  #points?: Shape['points'];
  #whole?: number;

  constructor(model: Model, shownIn?: SampledClip, frame = shownIn && shownIn.frames >> 1) {
    const { bones, used } = skinBonesOf(model);
    const drawn = model.parts.filter((part) => !isHelper(part));
    const carried = drawn.filter(
      ({ skinning, node }) => skinning || lineage(model.rig, node).some((above) => model.rig.joints.includes(above)),
    );
    this.parts = carried.length > 0 ? carried : drawn;
    this.#model = model;
    this.#when = { shownIn, frame };
    this.#world = shownIn?.motion.worldAt(frame ?? 0).slice() ?? restWorld(model.rig);
    this.#bones = poseBones(bones, used, this.#world, new Float64Array(bones.length * MATRIX));
  }

  /** glTF winds a mesh the other way under a node that is mirrored. */
  readonly isMirrored = (part: Part): boolean => matrixAt(this.#world, part.node).determinant() < 0;

  /** Per triangle, -1 if its front is its back as modelled: where its bone is mirrored and its mesh's node is not, or the reverse. */
  readonly signsOf = lazy((part: Part): Int8Array => {
    const { corners, strongest } = topologyOf(part);
    const signs = new Int8Array(corners.length / 3).fill(1);
    const first = skinBonesOf(this.#model).firstBones.get(part) as number;
    const side = this.isMirrored(part) ? -1 : 1;
    const ofSlots = part.skinning?.skin.nodes.map((_, slot) =>
      side * matrixAt(this.#bones, first + slot).determinant() < 0 ? -1 : 1,
    );
    for (let at = 0; ofSlots && at < signs.length; at++) signs[at] = ofSlots[strongest[corners[at * 3]]];
    return signs;
  });

  /** Undefined for a part that its normals do not light. */
  readonly agreementOf = lazy((part: Part): Agreement | undefined =>
    part.normals && !part.look?.isUnlit ? ownAgreementOf(part, part.normals, this.signsOf(part)) : undefined,
  );

  /** The share of the model that the marked triangles take up, from the side that shows most of them. */
  share(marks: Marks, counted?: Sides['counted']): number {
    if (![...marks.values()].some((marked) => marked.includes(1))) return 0;
    this.#whole ??= exposedArea(this.#placed(), () => true);
    const area = exposedArea(
      this.#placed(),
      (part, _a, _b, _c, triangle) => marks.get(part)?.[triangle] === 1,
      counted && { counted, isMirrored: this.isMirrored },
    );
    return Math.min(area / this.#whole, 1) || 0;
  }

  /** Where most of the marked triangles are: the vertex nearest to their middle, in the part that has most. */
  place(marks: Marks): Pick<Fault, 'shownIn' | 'frame' | 'joint' | 'position'> & { mesh: string } {
    const marked = [...marks].map(([part, own]) => ({
      part,
      vertices: topologyOf(part).corners.filter((_, at) => own[Math.floor(at / 3)]),
    }));
    const { part, vertices } = highest(marked, (own) => own.vertices.length) ?? marked[0];
    const points = this.#placed().get(part) as Float64Array;
    const [middle, point] = [new Vector3(), new Vector3()];
    for (const own of vertices) middle.addScaledVector(point.fromArray(points, own * 3), 1 / vertices.length);
    const vertex = highest(vertices, (own) => -point.fromArray(points, own * 3).distanceTo(middle)) ?? vertices[0];
    const { rig } = this.#model;
    const node = part.skinning?.skin.nodes[topologyOf(part).strongest[vertex]] ?? part.node;
    return {
      ...this.#when,
      mesh: part.name,
      joint: rig.names[jointOf(rig, node)],
      position: point.fromArray(points, vertex * 3).toArray(),
    };
  }

  #placed(): Shape['points'] {
    this.#points ??= new Map(
      [...shapeIn(this.#model, this.#world).points].filter(([part]) => this.parts.includes(part)),
    );
    return this.#points;
  }
}

export const playableClips = ({ model, sample }: FileSubject): SampledClip[] =>
  model.clips.filter((clip) => !firstBrokenKey(clip)).map(sample);

/** In the middle of the first clip, by when a body that spawns has grown. */
export const viewOf = lazy((file: FileSubject): View => new View(file.model, playableClips(file)[0]));
