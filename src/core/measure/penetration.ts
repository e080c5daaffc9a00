import { type Box3, Matrix4, Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { mean } from '../base/series.js';
import { matrixAt } from '../motion/kinematics.js';
import type { Character } from '../rig/character.js';
import { referenceOf } from '../rig/reference-pose.js';
import { isHumanoid, SIDES } from '../rig/roles.js';
import { fleshOf, type Volume, type VolumeName, volumesOf } from './body-volumes.js';
import { radiusOf, trunkOf } from './creature-volumes.js';
import type { SampledClip } from './sampled-clip.js';
import { radiusTowards, type Section } from './sections.js';
import { screenedFrames } from './skin-strain.js';

/** The middle of one section of a limb. */
export interface Probe {
  /** The joint to name, and the mesh. */
  joint: number;
  mesh: string;
  node: number;
  /** In that node's space. */
  point: Vector3;
  /** The limb's mean radius there, in world units. */
  radius: number;
}

/** A volume's sections that one node carries. */
interface Block {
  volume: Volume;
  node: number;
  sections: Section[];
  /** That node's space to the volume's frame. */
  toFrame: Matrix4;
  /** No point of it is further from the frame's axis. */
  widest: number;
}

/** A limb, and the part of the body that it must stay out of. */
export interface Pairing {
  /** Such as "left arm" and "trunk". */
  limb: string;
  obstacle: string;
  probes: Probe[];
  blocks: Block[];
}

/** The deepest probe of a pairing in one pose. */
export interface Sinking {
  probe: Probe;
  /** World units from the obstacle's surface in to the middle of the limb, beyond the reference pose's. */
  depth: number;
  /** The same as a share of the way from that surface to the obstacle's own middle. */
  share: number;
  position: Vector3;
}

export const pairingsOf = lazy((character: Character): Pairing[] =>
  (isHumanoid(character.roles) ? humanPairings(character) : creaturePairings(character)).filter(
    ({ probes, blocks }) => probes.length > 0 && blocks.length > 0,
  ),
);

/** Each branch of the body against its trunk, by the middle of each joint's flesh. */
function creaturePairings(character: Character): Pairing[] {
  const { world } = referenceOf(character);
  const { volume, branches } = trunkOf(character);
  if (!volume) return [];
  const blocks = blocksOf(volume, world);
  const probeOf = (node: number): Probe => {
    const box = fleshOf(character).get(node) as Box3;
    const point = box.getCenter(new Vector3()).applyMatrix4(matrixAt(world, node).invert());
    return { joint: node, mesh: volume.mesh, node, point, radius: radiusOf(box) };
  };
  return branches.map(({ name, nodes }) => ({ limb: name, obstacle: 'trunk', probes: nodes.map(probeOf), blocks }));
}

function humanPairings(character: Character): Pairing[] {
  const { world } = referenceOf(character);
  const named = (names: VolumeName[]): Volume[] => volumesOf(character).filter(({ name }) => names.includes(name));
  const pairing = (limb: string, limbs: VolumeName[], obstacle: string, obstacles: VolumeName[]): Pairing => ({
    limb,
    obstacle,
    probes: named(limbs).flatMap((volume) => probesOf(volume, world)),
    blocks: named(obstacles).flatMap((volume) => blocksOf(volume, world)),
  });
  const limbs = SIDES.flatMap((side) => {
    const other = side === 'left' ? 'right' : 'left';
    const arm: VolumeName[] = [`${side}UpperArm`, `${side}LowerArm`, `${side}Hand`];
    const leg: VolumeName[] = [`${side}UpperLeg`, `${side}LowerLeg`];
    return [
      pairing(`${side} arm`, arm, 'trunk', ['trunk']),
      pairing(`${side} arm`, arm.slice(1), 'head', ['head']),
      pairing(`${side} leg`, leg, `${other} leg`, [`${other}UpperLeg`, `${other}LowerLeg`]),
    ];
  });
  return [...limbs, pairing('head', ['head'], 'trunk', ['trunk'])];
}

function probesOf(volume: Volume, world: Float64Array): Probe[] {
  const toWorld = volume.frame.clone().invert();
  // The upper half of an upper arm or a thigh is in its socket, and belongs there.
  const from = volume.name.includes('Upper') ? (volume.bottom + volume.top) / 2 : -Infinity;
  return volume.sections
    .filter(({ centre }) => centre.y > from)
    .map(({ centre, node, radii }) => ({
      joint: volume.joint,
      mesh: volume.mesh,
      node,
      point: centre.clone().applyMatrix4(toWorld).applyMatrix4(matrixAt(world, node).invert()),
      radius: mean(radii),
    }));
}

function blocksOf(volume: Volume, world: Float64Array): Block[] {
  return [...new Set(volume.sections.map(({ node }) => node))].map((node) => {
    const sections = volume.sections.filter((section) => section.node === node);
    const widest = Math.max(
      ...sections.map(({ centre, radii }) => Math.hypot(centre.x, centre.z) + Math.max(...radii)),
    );
    return { volume, node, sections, widest, toFrame: volume.frame.clone().multiply(matrixAt(world, node)) };
  });
}

const scratch = { matrix: new Matrix4(), point: new Vector3(), positions: [] as Vector3[] };

/** Per probe of a pairing, how deep it is in a pose; undefined for one that is outside. */
function sinkingsIn({ probes, blocks }: Pairing, world: Float64Array): (Sinking | undefined)[] {
  const { matrix, point, positions } = scratch;
  for (let at = 0; at < probes.length; at++) {
    positions[at] ??= new Vector3();
    positions[at].copy(probes[at].point).applyMatrix4(matrixAt(world, probes[at].node, matrix));
  }
  const sinkings: (Sinking | undefined)[] = [];
  for (const { volume, node, sections, toFrame, widest } of blocks) {
    matrixAt(world, node, matrix).invert().premultiply(toFrame);
    for (let at = 0; at < probes.length; at++) {
      const { x, y, z } = point.copy(positions[at]).applyMatrix4(matrix);
      if (x * x + z * z > widest * widest) continue;
      for (const section of sections) {
        // Sections overlap a little, since a bent spine opens wedges between them.
        if (Math.abs(y - section.centre.y) > 0.6 * volume.step) continue;
        const [dx, dz] = [x - section.centre.x, z - section.centre.z];
        const radius = radiusTowards(section, dx, dz);
        // The ends of a limb's bone run on into more flesh; those of the trunk and the head are surface.
        const toEnd = volume.name.endsWith('Leg') ? Infinity : Math.min(y - volume.bottom, volume.top - y);
        const depth = Math.min(radius - Math.sqrt(dx * dx + dz * dz), toEnd);
        if (depth > (sinkings[at]?.depth ?? 0))
          sinkings[at] = { probe: probes[at], depth, share: depth / radius, position: positions[at].clone() };
      }
    }
  }
  return sinkings;
}

const builtInOf = lazy((character: Character) =>
  pairingsOf(character).map((pairing) => sinkingsIn(pairing, referenceOf(character).world)),
);

export interface Penetration {
  pairing: Pairing;
  frames: number[];
  /** Per screened frame, the deepest probe, if any is inside. */
  sinkings: (Sinking | undefined)[];
}

/** How deep each limb is in what it is paired with, on the screened frames. */
export const penetrationsOf = lazy((clip: SampledClip): Penetration[] => {
  const frames = screenedFrames(clip);
  const builtIn = builtInOf(clip.character);
  const all = pairingsOf(clip.character).map((pairing): Penetration => ({ pairing, frames, sinkings: [] }));
  for (const frame of frames) {
    const world = clip.motion.worldAt(frame);
    for (const [index, { pairing, sinkings }] of all.entries()) {
      let deepest: Sinking | undefined;
      for (const [at, sinking] of sinkingsIn(pairing, world).entries()) {
        if (!sinking) continue;
        const depth = sinking.depth - (builtIn[index][at]?.depth ?? 0);
        if (depth > (deepest?.depth ?? 0))
          deepest = { ...sinking, depth, share: (sinking.share * depth) / sinking.depth };
      }
      sinkings.push(deepest);
    }
  }
  return all;
});
