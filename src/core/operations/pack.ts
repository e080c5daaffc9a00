import { MotionQcError } from '../base/errors.js';
import { highest } from '../base/series.js';
import { count, degrees, listed, rounded } from '../base/text.js';
import { bindClip, planBinding, requireSameHierarchy } from '../edit/bind.js';
import { tidyQuaternions } from '../edit/quaternions.js';
import type { Asset } from '../formats/asset.js';
import type { Clip } from '../formats/clip.js';
import { createDocument } from '../formats/gltf/build.js';
import { validateGltf } from '../formats/gltf/validate.js';
import { writeAsset } from '../formats/write.js';
import { kindOf } from '../infer/kind.js';
import { isKept, type OpenFile, openClip, openFile } from '../judge/open.js';
import { type Project, withoutSettings } from '../judge/project.js';
import { extractModel, sceneNodes } from '../motion/extract.js';
import { lineage, type Model } from '../motion/model.js';
import { TOLERATED } from '../rules/gltf-validator.js';
import { claimName } from './clip-names.js';
import type { PackResult } from './results.js';

export interface PackJob {
  sources: string[];
  onto?: string;

  keep?: string[];
  additive: boolean;
}

export interface Packed extends Pick<PackResult, 'sources' | 'errors'> {
  glb: Uint8Array;
}

/** A file's skeleton and the nodes above it, with nothing else. */
function skeletonOnly({ asset, model }: OpenFile): { asset: Asset; model: Model } {
  const { rig } = model;
  const document = createDocument();
  const originals = sceneNodes(asset.document);
  const needed = [...new Set(rig.joints.flatMap((joint) => lineage(rig, joint)))].sort((a, b) => a - b);
  const copies = new Map(
    needed.map((node) => {
      const original = originals[node];
      return [
        node,
        document
          .createNode(original.getName())
          .setTranslation(original.getTranslation())
          .setRotation(original.getRotation())
          .setScale(original.getScale())
          .setExtras(original.getExtras()),
      ];
    }),
  );
  const skins = new Map<number, ReturnType<typeof document.createSkin>>();
  for (const [node, copy] of copies) {
    (copies.get(rig.parents[node]) ?? document.getRoot().listScenes()[0]).addChild(copy);
    const top = lineage(rig, node).at(-1) as number;
    if (rig.joints.includes(node)) skins.set(top, (skins.get(top) ?? document.createSkin()).addJoint(copy));
  }
  return { asset: { ...asset, document, bytes: undefined }, model: extractModel({ document, animations: [] }) };
}

export async function packFiles(given: Project, { sources, onto, keep, additive }: PackJob): Promise<Packed> {
  const project = withoutSettings(given, 'mesh');
  const bodyPath = onto ?? sources[0];
  const opened = await openFile(project, bodyPath);
  const body = onto ? opened : skeletonOnly(opened);
  const names = new Set<string>();
  const clips: Clip[] = [];
  const outcomes: PackResult['sources'] = [];
  for (const path of sources) {
    const file = path === bodyPath ? opened : await openFile(project, path);
    const outcome: PackResult['sources'][number] = { path, clips: [], notes: [], warnings: [] };
    outcomes.push(outcome);
    const wanted = file.model.clips.filter((clip) => isKept(file, clip, keep));
    const left = additive ? [] : wanted.filter((clip) => kindOf(openClip(file, clip).clip).value === 'additive');
    if (left.length > 0) outcome.notes.push(`additive, so left out: ${listed(left.map(({ name }) => name))}`);
    if (wanted.length === left.length) continue;

    const binding = planBinding(file.model, body.model);
    requireSameHierarchy(binding, body.model, bodyPath, path);
    if (binding.unbound.length > 0)
      outcome.notes.push(
        `the body lacks ${count(binding.unbound.length, 'joint')}, whose tracks are left out: ${listed(binding.unbound)}`,
      );
    if (binding.otherAxes)
      outcome.notes.push(
        `its joints have other axes than the body’s (${binding.otherAxes.joint} by ${degrees(binding.otherAxes.degrees)}); the rotations were corrected`,
      );
    if (binding.travelScale !== 1)
      outcome.notes.push(
        `the hips’ travel and height were scaled by ${rounded(binding.travelScale)}, to the body’s size`,
      );
    const worst = highest(binding.resized, ({ ratio }) => Math.abs(Math.log(ratio)));
    if (worst)
      outcome.warnings.push(
        `bone lengths differ from the body’s on ${count(binding.resized.length, 'joint')}; ${worst.joint} is ${rounded(worst.ratio)} times as long. The body keeps its own, so feet may slide or miss the floor; to keep the contacts, use "motionqc retarget".`,
      );
    for (const clip of wanted.filter((candidate) => !left.includes(candidate))) {
      const name = claimName(clip.name, path, names);
      clips.push({ ...tidyQuaternions(bindClip(file.model, clip, body.model, binding)), name });
      outcome.clips.push(name);
    }
  }
  if (clips.length === 0)
    throw new MotionQcError(
      'NO_FILES',
      'There is no clip to pack.',
      keep ? 'Check --keep against "motionqc inspect".' : 'Give files that hold animation.',
    );
  if (onto && !sources.includes(onto) && opened.model.clips.length > 0) {
    outcomes.push({
      path: onto,
      clips: [],
      warnings: [],
      notes: [
        `its own ${count(opened.model.clips.length, 'clip')} ${opened.model.clips.length === 1 ? 'is' : 'are'} left out; name it among the clip files too to keep them`,
      ],
    });
  }

  const glb = await writeAsset(body.asset, { ...body.model, clips });
  const errors = (await validateGltf(glb)).filter(
    ({ severity, code }) => severity === 'error' && !TOLERATED.includes(code),
  );
  return { glb, sources: outcomes, errors: errors.map(({ code, message }) => `${code}: ${message}`) };
}
