import { type Document, Logger, NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import { prune } from '@gltf-transform/functions';
import type { SkinnedMesh } from 'three';
import { seededRandom } from '../../fixtures/random.js';
import { Vector3 } from '../../src/core/base/algebra.js';
import { createIO, writeGlb } from '../../src/core/formats/gltf/io.js';
import { corpusPath } from '../corpus.js';
import { type Playback, playback } from '../oracles/playback.js';
import { addShapes, addTalk } from './face.js';
import type { Sort, Subject } from './subjects.js';
import { bake, copyOfTake, Pose, repeated, type Take, UP, writeTake } from './take.js';

/** What a fault is put into: a copy of a subject, whose document and takes it changes in place. */
export interface Stage extends Cast {
  /** Meshes and nodes. It has no animation. */
  document: Document;
  /** The clip under trial, which is also the first of `takes`. */
  take: Take;
  takes: Take[];
  random(): number;
}

/** A subject, read once. Joints are glTF node indices, and limbs are listed left, then right. */
interface Cast {
  subject: Subject;
  /** A GLB with no animation and no texture. */
  model: Uint8Array;
  names: string[];
  /** The pose that the nodes hold, and the one that the skin was bound in. */
  stored: Pose;
  rest: Pose;
  /** Sound clips, to read only. */
  sound: Partial<Record<Sort, Take>>;
  /** The height at rest in metres, or the length of first-person arms. */
  size: number;
  left: Vector3;
  ahead: Vector3;
  /** These are -1 where the subject has none. */
  hips: number;
  head: number;
  prop: number;
  face: number;
  arms: number[][];
  legs: number[][];
}

const MADE_FROM: Partial<Record<Sort, Sort>> = { 'walking take': 'gait', 'standing take': 'idle', talk: 'idle' };

export const hasClip = ({ clips }: Subject, sort: Sort): boolean => (MADE_FROM[sort] ?? sort) in clips;

async function cutDown({ path, clips, hidden, face }: Subject, io: NodeIO): Promise<Document> {
  const document = await io.read(corpusPath(path));
  const root = document.getRoot();
  dropAnimations(document, Object.values(clips));
  for (const texture of root.listTextures()) texture.dispose();
  for (const node of root.listNodes()) if (hidden?.test(node.getName())) node.dispose();
  await document.transform(prune({ keepLeaves: true }));
  const head = root.listNodes().find((node) => node.getMesh() && node.getName() === face?.mesh);
  if (head && face) {
    // The clips' own weights are keyed for fewer targets.
    for (const channel of root.listAnimations().flatMap((animation) => animation.listChannels()))
      if (channel.getTargetPath() === 'weights') channel.dispose();
    addShapes(document, head, face.eye);
  }
  return document;
}

function dropAnimations(document: Document, but: string[] = []): void {
  for (const animation of document.getRoot().listAnimations())
    if (!but.includes(animation.getName()))
      for (const part of [...animation.listChannels(), ...animation.listSamplers(), animation]) part.dispose();
}

function takeBindPose({ scene }: Playback): void {
  const { skeleton } = scene.getObjectByProperty('isSkinnedMesh', true) as SkinnedMesh;
  scene.traverse((node) => {
    const inverse = skeleton.boneInverses.find((_, at) => skeleton.bones[at] === node);
    if (inverse && node.parent) {
      const local = node.parent.matrixWorld.clone().invert().multiply(inverse.clone().invert());
      local.decompose(node.position, node.quaternion, node.scale);
    }
    node.updateMatrixWorld();
  });
}

/** A gait of four seconds or more, which travels as fast as its lower foot goes back. */
function walkingTake({ hips, legs, ahead }: Cast, gait: Take): Take {
  const steps = gait.poses.slice(1).map((pose, frame) => {
    const [foot] = legs.map((leg) => leg[3]).sort((a, b) => pose.position(a).y - pose.position(b).y);
    return gait.poses[frame].position(foot).sub(pose.position(foot)).dot(ahead);
  });
  const backwards = steps.filter((step) => step > 0).sort((a, b) => a - b);
  const take = { ...repeated(gait, 4), name: 'Take 001' };
  for (const [frame, pose] of take.poses.entries())
    pose.move(hips, ahead.clone().multiplyScalar(frame * backwards[backwards.length >> 1]));
  return take;
}

export async function castOf(subject: Subject): Promise<Cast> {
  const io = new NodeIO().setLogger(new Logger(Logger.Verbosity.SILENT)).registerExtensions(ALL_EXTENSIONS);
  const document = await cutDown(subject, io);
  const played = await playback(await writeGlb(document));
  const { names, json } = played;
  const sound = Object.fromEntries(Object.entries(subject.clips).map(([sort, name]) => [sort, bake(played, name)]));
  if (subject.hasOpenGait) sound.gait.poses.push(sound.gait.poses[0]);
  played.seek(undefined);
  const stored = Pose.of(played);
  if (subject.isSavedPosed) takeBindPose(played);
  const rest = Pose.of(played);
  const extent = played.bounds().getSize(new Vector3());
  const find = (name: string | undefined, isMesh = false): number => {
    const at = names.findIndex(
      (own, node) => own.replace(/_0\d+$/, '') === name && (json.nodes?.[node].mesh !== undefined) === isMesh,
    );
    if (name && at < 0) throw new Error(`${subject.id} has no node "${name}".`);
    return at;
  };
  const both = (limb: string[]) => subject.sides.map((side) => limb.map((name) => find(name.replace('*', side))));
  const arms = both(subject.arm);
  const left = rest.towards(arms[1][0], arms[0][0]).setY(0).round();
  dropAnimations(document);
  await document.transform(prune({ keepLeaves: true }));
  const cast: Cast = {
    subject,
    model: await writeGlb(document),
    names,
    stored,
    rest,
    sound,
    size: subject.body === 'arms' ? Math.max(...extent) : extent.y,
    left,
    ahead: left.clone().cross(UP),
    hips: find(subject.hips),
    head: find(subject.head),
    prop: find(subject.prop, true),
    face: find(subject.face?.mesh, true),
    arms,
    legs: subject.leg ? both(subject.leg) : [],
  };
  if (sound.gait && subject.leg) sound['walking take'] = walkingTake(cast, sound.gait);
  if (sound.idle) sound['standing take'] = { ...repeated(sound.idle, 4), name: 'Take 001' };
  if (subject.face) {
    sound.talk = { ...repeated(sound.idle, 3), name: 'Talk' };
    addTalk(sound.talk, cast.face);
  }
  return cast;
}

/** A GLB of one clip, which `fault` may spoil. A take stands alone, as mocap does; other clips have siblings. */
export async function staged(cast: Cast, sort: Sort, fault?: (stage: Stage) => void): Promise<Uint8Array> {
  const sorts = new Set<Sort>(sort.endsWith('take') ? [sort] : [sort, 'idle', 'gait', 'action']);
  const takes = [...sorts].flatMap((own) => cast.sound[own] ?? []).map(copyOfTake);
  const document = await createIO().readBinary(cast.model.slice());
  fault?.({ ...cast, document, take: takes[0], takes, random: seededRandom(1) });
  for (const take of takes) writeTake(document, take, cast.stored);
  await document.transform(prune({ propertyTypes: ['Accessor'], keepAttributes: true }));
  return writeGlb(document);
}
