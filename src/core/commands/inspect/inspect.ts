import type { Accessor } from '@gltf-transform/core';
import { sha256 } from '../../base/hash.js';
import { tidy } from '../../base/series.js';
import type { Settings } from '../../config/settings.js';
import { allEvents } from '../../edit/events.js';
import type { Asset } from '../../formats/asset.js';
import { type OpenFile, openClip, openFile } from '../../gate/open.js';
import type { Project } from '../../gate/project.js';
import { textureSize } from '../../measure/costs.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { restPosition } from '../../motion/kinematics.js';
import { animatedBounds } from '../../motion/surface.js';
import { footstepsOf } from '../../profile/footsteps.js';
import { clipId, type MotionPrint, motionPrint } from '../../profile/identity.js';
import { kindOf } from '../../profile/kind.js';
import { referencePose } from '../../profile/stray-frames.js';
import { speedOf, travelOf } from '../../profile/travel.js';
import { bodyOf } from '../../rig/body.js';
import { plainName } from '../../rig/names.js';
import { isHumanoid } from '../../rig/roles.js';
import { sizeOf } from '../../rig/size.js';
import { skeletonsOf } from '../../rig/skeleton.js';
import type { ManifestClip, ManifestFile } from './manifest.js';

export interface Inspection {
  file: ManifestFile;
  /** Per clip. */
  prints: (MotionPrint | undefined)[];
  /** Per skeleton: each joint's plain name, with its parent's. */
  hierarchies: [joint: string, parent: string][][];
}

function describeClip(clip: SampledClip, id: string, { events }: Settings): ManifestClip {
  const { name, duration } = clip.motion.clip;
  const kind = kindOf(clip).value;
  const { min, max } = animatedBounds(clip.motion);
  const steps = footstepsOf(clip).flatMap(({ joint: node, strikes, lifts }) => {
    const joint = clip.jointName(node);
    return [
      ...strikes.map((frame) => ({ name: 'foot-down', frame, joint })),
      ...lifts.map((frame) => ({ name: 'foot-up', frame, joint })),
    ];
  });
  const short = (value: number): number => Number(value.toFixed(4)) + 0;
  return {
    id,
    name,
    duration: tidy(duration),
    fps: tidy(clip.fps),
    frames: clip.frames,
    kind,
    loop: kind === 'loop',
    additive: kind === 'additive',
    travel: travelOf(clip).value,
    speed: short(speedOf(clip).value || 0),
    bounds: [...min, ...max].every(Number.isFinite) ? { min: min.map(short), max: max.map(short) } : null,
    events: [...steps.map((step) => ({ ...step, time: step.frame / clip.fps })), ...allEvents(clip, events)]
      .sort((a, b) => a.frame - b.frame)
      .map((event) => ({ ...event, time: short(event.time) })),
  };
}

function whereBytesGo({ document, animations, size: total }: Asset): ManifestFile['bytes'] {
  const root = document.getRoot();
  const primitives = root.listMeshes().flatMap((mesh) => mesh.listPrimitives());
  const keys = new Set(animations.flatMap(({ channels }) => channels.flatMap(({ times, values }) => [times, values])));
  const sum = (accessors: (Accessor | null)[]): number =>
    [...new Set(accessors)].reduce((bytes, accessor) => bytes + (accessor?.getByteLength() ?? 0), 0);
  return {
    total,
    geometry: sum(primitives.flatMap((primitive) => [primitive.getIndices(), ...primitive.listAttributes()])),
    morphs: sum(
      primitives.flatMap((primitive) => primitive.listTargets().flatMap((target) => target.listAttributes())),
    ),
    animation: [...keys].reduce((bytes, array) => bytes + (array?.byteLength ?? 0), 0),
    textures: root.listTextures().reduce((bytes, texture) => bytes + (texture.getImage()?.length ?? 0), 0),
  };
}

function describeMeshes({ model, character }: OpenFile): ManifestFile['meshes'] {
  return [...new Set(model.parts.map(({ node }) => node))].map((node) => {
    const parts = model.parts.filter((part) => part.node === node);
    return {
      name: parts[0].name,
      vertices: parts.reduce((sum, { positions }) => sum + positions.length / 3, 0),
      triangles: parts.reduce((sum, { triangles }) => sum + triangles, 0),
      skinned: parts.some(({ skinning }) => skinning),
      prop: bodyOf(character).props.includes(parts[0].name),
      morphTargets: parts[0].morphs.map((_, at) => parts[0].targetNames[at] ?? String(at)),
    };
  });
}

export async function inspectFile(project: Project, { path }: { path: string }): Promise<Inspection> {
  const file = await openFile(project, path);
  const { asset, model, character } = file;
  const { roles } = character;
  const root = asset.document.getRoot();
  const rest = isHumanoid(roles)
    ? (referencePose((role) => restPosition(character.model.rig, roles.joints.get(role) as number))?.[0] ?? 'other')
    : null;
  const prints: Inspection['prints'] = [];
  const ids = new Map<string, number>();
  const clips = character.model.clips.map((source, at) => {
    const { clip, settings } = openClip(file, source);
    prints.push(motionPrint(clip));
    const id = clipId(model, model.clips[at], asset.format === 'bvh');
    // Only clips alike in name and in every key share an id, so which of them gets which number does not matter.
    const copy = ids.set(id, (ids.get(id) ?? 0) + 1).get(id);
    return describeClip(clip, copy === 1 ? id : `${id}-${copy}`, settings);
  });
  const skeletons = skeletonsOf(model);
  return {
    prints,
    hierarchies: skeletons.map(({ joints }) =>
      joints.map(({ name, parent = '' }) => [plainName(name), plainName(parent)]),
    ),
    file: {
      path,
      format: asset.format,
      sha256: (project.platform.sha256 ?? sha256)(asset.bytes ?? project.platform.read(path)),
      resources: [...asset.resources.used]
        .filter(([, hash]) => hash)
        .map(([name, hash]) => ({ path: name, sha256: hash })),
      bytes: whereBytesGo(asset),
      skeletons: skeletons.map(({ signature, joints }, at) => ({
        signature,
        ...(at === 0
          ? {
              family: roles.family,
              restPose: rest as 'T' | 'A' | 'other' | null,
              height: tidy(sizeOf(character).value),
            }
          : { family: 'unknown', restPose: null, height: null }),
        joints: joints.map(({ name }) => name),
      })),
      clips,
      meshes: describeMeshes(file),
      materials: root.listMaterials().map((material) => material.getName()),
      textures: root.listTextures().map((texture) => ({
        name: texture.getName(),
        size: textureSize(texture),
        bytes: texture.getImage()?.length ?? 0,
      })),
    },
  };
}
