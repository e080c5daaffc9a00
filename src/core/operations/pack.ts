import { highest } from '../base/series.js';
import { count, degrees, listed, rounded } from '../base/text.js';
import { type Binding, bindClip, planBinding, requireSameHierarchy } from '../edit/bind.js';
import { keepLength, replaceTracks } from '../edit/keys.js';
import { tidyQuaternions } from '../edit/quaternions.js';
import type { Clip } from '../formats/clip.js';
import { validateGltf } from '../formats/gltf/validate.js';
import { writeAsset } from '../formats/write.js';
import { kindOf } from '../infer/kind.js';
import { isKept, type OpenFile, openClip, openFile } from '../judge/open.js';
import { type Project, withoutSettings } from '../judge/project.js';
import { faceNodesOf } from '../retarget/vrm-tables.js';
import { TOLERATED } from '../rules/gltf-validator.js';
import { claimName } from './clip-names.js';
import { withoutMeshTracks, writeClipsOnly } from './clips-only.js';
import { clipNamesIn, noClip, requireMatches } from './keep.js';
import { bindLooseTracks } from './loose-tracks.js';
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

type Outcome = PackResult['sources'][number];

/** A clip as it plays on the body, and what it drove that the body has no place for. */
type Binder = (clip: Clip) => { clip: Clip; lost: string[] };

function describeBinding({ unbound, otherAxes, travelScale, resized }: Binding, { notes, warnings }: Outcome): void {
  if (unbound.length > 0)
    notes.push(`the body lacks ${count(unbound.length, 'joint')}, whose tracks are left out: ${listed(unbound)}`);
  if (otherAxes)
    notes.push(
      `its joints have other axes than the body’s (${otherAxes.joint} by ${degrees(otherAxes.degrees)}); the rotations were corrected`,
    );
  if (travelScale !== 1)
    notes.push(`the hips’ travel and height were scaled by ${rounded(travelScale)}, to the body’s size`);
  const worst = highest(resized, ({ ratio }) => Math.abs(Math.log(ratio)));
  if (worst)
    warnings.push(
      `bone lengths differ from the body’s on ${count(resized.length, 'joint')}; ${worst.joint} is ${rounded(worst.ratio)} times as long. The body keeps its own, so feet may slide or miss the floor; to keep the contacts, use "motionqc retarget".`,
    );
}

/** Key times that are written anew get the bounds that glTF asks for, and that some VRMA exporters leave out. */
function withTimesCopied(clip: Clip): Clip {
  return { ...clip, tracks: clip.tracks.map((track) => ({ ...track, times: track.times.slice() })) };
}

/** Refuses a file whose clips would play wrongly on the body. The body's own clips stay as they are. */
export function binderOf(file: OpenFile, body: OpenFile, bodyPath: string, outcome: Outcome): Binder {
  if (file === body) return (clip) => ({ clip: withTimesCopied(clip), lost: [] });
  const binding = planBinding(file.model, body.model);
  requireSameHierarchy(binding, body.model, bodyPath, outcome.path);
  describeBinding(binding, outcome);
  return (clip) => {
    const bound = bindClip(file.model, clip, body.model, binding);
    const { tracks, otherTracks, lost } = bindLooseTracks(file, clip, body, binding);
    return { clip: keepLength(body.model.rig, { ...replaceTracks(bound, tracks), otherTracks }), lost };
  };
}

export async function packFiles(given: Project, { sources, onto, keep, additive }: PackJob): Promise<Packed> {
  const project = withoutSettings(given, 'mesh');
  const bodyPath = onto ?? sources[0];
  const body = await openFile(project, bodyPath);
  // A VRMA is a file of clips already, and its extension names its nodes by number.
  const isClipsOnly = !onto && !faceNodesOf(body.asset);
  const names = new Set<string>();
  const clips: Clip[] = [];
  const outcomes: Outcome[] = [];
  const available: string[][] = [];
  for (const path of sources) {
    const file = path === bodyPath ? body : await openFile(project, path);
    const outcome: Outcome = { path, clips: [], notes: [], warnings: [] };
    outcomes.push(outcome);
    available.push(clipNamesIn(file));
    const wanted = file.model.clips.filter((clip) => isKept(file, clip, keep));
    const left = additive ? [] : wanted.filter((clip) => kindOf(openClip(file, clip).clip).value === 'additive');
    if (left.length > 0) outcome.notes.push(`additive, so left out: ${listed(left.map(({ name }) => name))}`);
    if (wanted.length === left.length) continue;

    const bind = binderOf(file, body, bodyPath, outcome);
    const lost = new Set<string>();
    for (const source of wanted.filter((candidate) => !left.includes(candidate))) {
      const bound = bind(source);
      const written = isClipsOnly ? withoutMeshTracks(body.model.rig, bound.clip) : bound;
      for (const target of [...bound.lost, ...written.lost]) lost.add(target);
      const name = claimName(source.name, path, names);
      clips.push({ ...tidyQuaternions(written.clip), name });
      outcome.clips.push(name);
    }
    if (lost.size > 0) outcome.warnings.push(`the result has no place for the tracks of ${listed([...lost])}`);
  }
  requireMatches(keep, available.flat());
  if (clips.length === 0) throw noClip('to pack', keep);
  if (onto && !sources.includes(onto) && body.model.clips.length > 0) {
    outcomes.push({
      path: onto,
      clips: [],
      warnings: [],
      notes: [
        `its own ${count(body.model.clips.length, 'clip')} ${body.model.clips.length === 1 ? 'is' : 'are'} left out; name it among the clip files too to keep them`,
      ],
    });
  }

  const glb = await (isClipsOnly ? writeClipsOnly(body, clips) : writeAsset(body.asset, { ...body.model, clips }));
  const errors = (await validateGltf(glb)).filter(
    ({ severity, code }) => severity === 'error' && !TOLERATED.includes(code),
  );
  return { glb, sources: outcomes, errors: errors.map(({ code, message }) => `${code}: ${message}`) };
}
