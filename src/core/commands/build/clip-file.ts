import { sameVertices } from '../../build/anchors.js';
import { reduceKeys } from '../../build/keys.js';
import { quantizeKeys } from '../../build/quantize.js';
import { recipeFault } from '../../build/recipe-fault.js';
import type { Step } from '../../build/results.js';
import type { Tier } from '../../build/settings.js';
import { type Shift, surfaceShift } from '../../build/surface-shift.js';
import { type MadeTier, millimetres, stepOf } from '../../build/tier.js';
import { withoutMeshTracks, writeClipsOnly } from '../../carry/clips-only.js';
import type { Clip } from '../../formats/clip.js';
import type { OpenFile } from '../../gate/open.js';
import { costsOf } from '../../measure/costs.js';
import type { Model } from '../../motion/model.js';
import { sizeOf } from '../../rig/size.js';

/** Returns the file of clips, and those clips as it holds them. */
export async function makeClipFile(
  file: OpenFile,
  given: Clip[],
  tier: Tier,
): Promise<{ made: MadeTier; clips: Clip[] }> {
  const { model, character, asset } = file;
  if (given.length === 0) throw recipeFault('clipsOut', 'there is no clip to write.', 'Add "clips", or remove it.');
  let clips = given.map((clip) => withoutMeshTracks(model.rig, clip));
  let glb = await writeClipsOnly(file, clips, { compact: true });
  const [start, steps]: [Model, Step[]] = [{ ...model, clips }, []];
  const shiftFrom = (before: Clip[]): Shift =>
    surfaceShift({ ...model, clips: before }, { ...model, clips }, sameVertices(model));
  const apply = async (step: Step['step'], edited: Clip[]): Promise<void> => {
    const [before, bytes] = [clips, glb.length];
    clips = edited;
    glb = await writeClipsOnly(file, clips, { compact: true, meshopt: step === 'meshopt' });
    steps.push(stepOf(step, bytes - glb.length, shiftFrom(before)));
  };
  const tolerance = (tier.tolerance ?? 0) / 1000;
  if (tolerance > 0) await apply('keys', reduceKeys(character, clips, tolerance, tier.meshopt));
  if (tier.meshopt)
    await apply(
      'meshopt',
      clips.map((clip) => quantizeKeys(model, clip, sizeOf(character).value, tolerance)),
    );
  const costs = { ...costsOf({ ...model, parts: [] }, asset.document, glb.length), textureSize: 0 };
  return {
    clips,
    made: { glb, steps, costs, movedMillimetres: steps.length > 0 ? millimetres(shiftFrom(start.clips).most) : 0 },
  };
}
