import type { Document, GLTF } from '@gltf-transform/core';
import { DEGREES, Matrix4, Quaternion, Vector3 } from '../../src/core/base/algebra.js';
import type { Playback } from '../oracles/playback.js';

/** A node's transform in its parent's space, and its morph weights. */
export interface Local {
  translation: Vector3;
  rotation: Quaternion;
  scale: Vector3;
  weights: number[];
}

export const UP = new Vector3(0, 1, 0);

export const copyOf = ({ translation, rotation, scale, weights }: Local): Local => ({
  translation: translation.clone(),
  rotation: rotation.clone(),
  scale: scale.clone(),
  weights: [...weights],
});

export const about = (axis: Vector3, degrees: number): Quaternion =>
  new Quaternion().setFromAxisAngle(axis.clone().normalize(), degrees / DEGREES);

/** Every node on one frame, by glTF index. The methods work in world space. */
export class Pose {
  constructor(
    readonly locals: Local[],
    readonly parents: number[],
  ) {}

  /** As three.js now has it. */
  static of({ nodes, json }: Playback): Pose {
    const locals = nodes.map((node, at) => {
      const mesh = json.meshes?.[json.nodes?.[at].mesh ?? -1];
      const shown = node.getObjectByProperty('isMesh', true) as { morphTargetInfluences?: number[] } | undefined;
      const weights = mesh ? (shown?.morphTargetInfluences ?? []) : [];
      return { translation: node.position, rotation: node.quaternion, scale: node.scale, weights };
    });
    const parents = nodes.map((node) => (node.parent ? nodes.indexOf(node.parent) : -1));
    return new Pose(locals, parents).clone();
  }

  clone(): Pose {
    return new Pose(this.locals.map(copyOf), this.parents);
  }

  matrix(node: number): Matrix4 {
    if (node < 0) return new Matrix4();
    const { translation, rotation, scale } = this.locals[node];
    return this.matrix(this.parents[node]).multiply(new Matrix4().compose(translation, rotation, scale));
  }

  position(node: number): Vector3 {
    return new Vector3().setFromMatrixPosition(this.matrix(node));
  }

  rotation(node: number): Quaternion {
    return node < 0 ? new Quaternion() : this.rotation(this.parents[node]).multiply(this.locals[node].rotation);
  }

  /** The unit vector from one node to another. */
  towards(from: number, to: number): Vector3 {
    return this.position(to).sub(this.position(from)).normalize();
  }

  /** A node and all that hangs from it. */
  branch(top: number): number[] {
    return [top, ...this.parents.flatMap((parent, node) => (parent === top ? this.branch(node) : []))];
  }

  place(node: number, position: Vector3): void {
    this.locals[node].translation.copy(position).applyMatrix4(this.matrix(this.parents[node]).invert());
  }

  move(node: number, by: Vector3): void {
    this.place(node, this.position(node).add(by));
  }

  orient(node: number, rotation: Quaternion): void {
    this.locals[node].rotation = this.rotation(this.parents[node]).invert().multiply(rotation).normalize();
  }

  /** About the node itself, or about `pivot`. */
  turn(node: number, by: Quaternion, pivot?: Vector3): void {
    if (pivot) this.place(node, this.position(node).sub(pivot).applyQuaternion(by).add(pivot));
    this.orient(node, this.rotation(node).premultiply(by));
  }

  /** Takes these nodes' transforms from another pose. */
  adopt(other: Pose, nodes: number[]): void {
    for (const node of nodes) this.locals[node] = copyOf(other.locals[node]);
  }
}

/** A clip with one pose a key. */
export interface Take {
  name: string;
  fps: number;
  poses: Pose[];
  /** Seconds, where the keys are not one a frame. */
  times?: number[];
  interpolation?: GLTF.AnimationSamplerInterpolation;
}

export const copyOfTake = (take: Take): Take => ({ ...take, poses: take.poses.map((pose) => pose.clone()) });

/** Samples a clip in three.js, from its first key, at the rate of its closest keys or 30 fps if that is less. */
export function bake(played: Playback, name: string): Take {
  const clip = played.clips.findIndex((own) => own.name === name);
  if (clip < 0) throw new Error(`There is no clip "${name}".`);
  const { tracks, duration } = played.clips[clip];
  const start = Math.min(...tracks.map(({ times }) => times[0]));
  const { times } = tracks.reduce((most, track) => (track.times.length > most.times.length ? track : most));
  const fps = Math.min(30, Math.round(1 / Math.min(...times.slice(1).map((time, key) => time - times[key]))));
  const poses = Array.from({ length: Math.round((duration - start) * fps) + 1 }, (_, frame) => {
    played.seek(clip, start + frame / fps);
    return Pose.of(played);
  });
  return { name, fps, poses };
}

/** A loop, played a whole number of times. */
export function repeated(take: Take, atLeastSeconds: number): Take {
  const cycle = take.poses.length - 1;
  const length = Math.ceil((atLeastSeconds * take.fps) / cycle) * cycle + 1;
  return { ...take, poses: Array.from({ length }, (_, frame) => take.poses[frame % cycle].clone()) };
}

export const negated = (rotation: Quaternion): Quaternion =>
  new Quaternion().fromArray([...rotation].map((part) => -part));

/** Gives each rotation the sign that is nearer the key before it. */
export function alignSigns({ poses }: Take): void {
  for (const [before, { locals }] of poses.slice(1).entries())
    for (const [node, local] of locals.entries())
      if (local.rotation.dot(poses[before].locals[node].rotation) < 0) local.rotation = negated(local.rotation);
}

const PATHS = { translation: 'VEC3', rotation: 'VEC4', scale: 'VEC3', weights: 'SCALAR' } as const;

/** Each key between its tangents, which are central differences. */
function withTangents(keys: number[][], times: number[]): number[][] {
  return keys.flatMap((key, at) => {
    const [from, to] = [Math.max(at - 1, 0), Math.min(at + 1, keys.length - 1)];
    const tangent = key.map((_, part) => (keys[to][part] - keys[from][part]) / (times[to] - times[from]));
    return [tangent, key, tangent];
  });
}

/** Adds the take as an animation, with a track for whatever differs from the `stored` pose of the nodes. */
export function writeTake(document: Document, take: Take, stored: Pose): void {
  const times = take.times ?? take.poses.map((_, frame) => frame / take.fps);
  const accessor = (values: number[], type: GLTF.AccessorType) =>
    document.createAccessor().setType(type).setArray(Float32Array.from(values));
  const input = accessor(times, 'SCALAR');
  const interpolation = take.interpolation ?? 'LINEAR';
  // To a cubic curve the signs are data.
  if (interpolation !== 'CUBICSPLINE') alignSigns(take);
  const animation = document.createAnimation(take.name);
  for (const [at, node] of document.getRoot().listNodes().slice(0, stored.locals.length).entries())
    for (const path of Object.keys(PATHS) as (keyof Local)[]) {
      const still = [...stored.locals[at][path]];
      const keys = take.poses.map(({ locals }) => [...locals[at][path]]);
      if (keys.every((key) => key.every((value, part) => Math.abs(value - still[part]) < 1e-6))) continue;
      const values = (interpolation === 'CUBICSPLINE' ? withTangents(keys, times) : keys).flat();
      const sampler = document.createAnimationSampler().setInterpolation(interpolation);
      sampler.setInput(input).setOutput(accessor(values, PATHS[path]));
      const channel = document.createAnimationChannel().setTargetNode(node).setTargetPath(path).setSampler(sampler);
      animation.addSampler(sampler).addChannel(channel);
    }
}
