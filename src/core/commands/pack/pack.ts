import { ADDITIVE, account, type Ledger, ledgerOf, NOT_KEPT } from '../../account/account.js';
import { type Due, dueOf } from '../../account/due.js';
import { clipNamesIn, noClip, requireMatches } from '../../account/keep.js';
import { remarkOn } from '../../account/omission.js';
import { highest } from '../../base/series.js';
import { count, degrees, rounded } from '../../base/text.js';
import { bindingCarrier } from '../../carry/carriers.js';
import { claimName } from '../../carry/clip-names.js';
import { withoutMeshTracks, writeClipsOnly } from '../../carry/clips-only.js';
import { withLooseTracks } from '../../carry/loose-tracks.js';
import { type Binding, bindClip, planBinding, requireSameHierarchy } from '../../edit/bind.js';
import { keepLength } from '../../edit/keys.js';
import { tidyQuaternions } from '../../edit/quaternions.js';
import type { Clip } from '../../formats/clip.js';
import { validateGltf } from '../../formats/gltf/validate.js';
import { writeAsset } from '../../formats/write.js';
import { isKept, type OpenFile, openClip, openFile } from '../../gate/open.js';
import { type Project, withoutSettings } from '../../gate/project.js';
import { kindOf } from '../../profile/kind.js';
import { faceNodesOf } from '../../retarget/vrm-tables.js';
import { TOLERATED } from '../../rules/gltf-validator.js';
import type { PackResult } from './result.js';

export interface PackJob {
  sources: string[];
  onto?: string;
  keep?: string[];
  additive: boolean;
}

export interface Packed extends Pick<PackResult, 'sources' | 'errors' | 'leftOut'> {
  glb: Uint8Array;
}

type Outcome = PackResult['sources'][number];

/** A clip as it plays on the body, and what is due from it there. */
type Binder = (clip: Clip) => { clip: Clip; due: Due };

function describeBinding({ otherAxes, travelScale, resized }: Binding, { notes, warnings }: Outcome): void {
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
  if (file === body) return (clip) => ({ clip: withTimesCopied(clip), due: dueOf(file, clip) });
  const binding = planBinding(file.model, body.model);
  requireSameHierarchy(binding, body.model, bodyPath, outcome.path);
  describeBinding(binding, outcome);
  const carrier = bindingCarrier(file, body, binding);
  return (clip) => {
    const bound = withLooseTracks(bindClip(file.model, clip, body.model, binding), carrier.loose(clip));
    return { clip: keepLength(body.model.rig, bound), due: dueOf(file, clip, carrier.fates) };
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
  const ledgers: Ledger[] = [];
  const available: string[][] = [];
  for (const path of sources) {
    const file = path === bodyPath ? body : await openFile(project, path);
    const outcome: Outcome = { path, clips: [], notes: [], warnings: [] };
    outcomes.push(outcome);
    available.push(clipNamesIn(file));
    let bind: Binder | undefined;
    ledgers.push(
      ledgerOf(file, (source) => {
        if (!isKept(file, source, keep)) return NOT_KEPT;
        if (!additive && kindOf(openClip(file, source).clip).value === 'additive') return ADDITIVE;
        bind ??= binderOf(file, body, bodyPath, outcome);
        const { clip, due } = bind(source);
        const name = claimName(source.name, path, names);
        clips.push({ ...tidyQuaternions(isClipsOnly ? withoutMeshTracks(body.model.rig, clip) : clip), name });
        outcome.clips.push(name);
        return { ...due, name };
      }),
    );
  }
  requireMatches(keep, available.flat());
  if (clips.length === 0) throw noClip('to pack', keep);
  if (onto && !sources.includes(onto) && body.model.clips.length > 0) {
    outcomes.push({ path: onto, clips: [], notes: [], warnings: [] });
    ledgers.push(ledgerOf(body, () => 'the body’s own; name it among the clip files too to keep them'));
  }

  const glb = await (isClipsOnly ? writeClipsOnly(body, clips) : writeAsset(body.asset, { ...body.model, clips }));
  const leftOut = account(ledgers, glb);
  for (const [at, outcome] of outcomes.entries()) remarkOn(outcome, leftOut[at]);
  const errors = (await validateGltf(glb)).filter(
    ({ severity, code }) => severity === 'error' && !TOLERATED.includes(code),
  );
  return {
    glb,
    sources: outcomes,
    leftOut: leftOut.flat(),
    errors: errors.map(({ code, message }) => `${code}: ${message}`),
  };
}
