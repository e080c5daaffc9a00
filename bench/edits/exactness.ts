import { basename } from 'node:path';
import { MotionQcError } from '../../src/core/base/errors.js';
import { rootJointOf } from '../../src/core/edit/root-joint.js';
import { openClip, openFile } from '../../src/core/gate/open.js';
import type { Project } from '../../src/core/gate/project.js';
import { referencePosition } from '../../src/core/rig/reference-pose.js';
import { isHumanoid } from '../../src/core/rig/roles.js';
import { scaleOf } from '../../src/core/rig/size.js';
import { printTable } from '../corpus.js';
import { edited, furthestApart, furthestFromImage, jointsOf, nodeInRole, type Written } from '../oracles/edits.js';

/** The furthest that a joint is from where it should be, in metres. Undefined if the file has nothing to try it on. */
type Trial = (project: Project, source: Written) => Promise<number | undefined>;

const everyClip = ({ clips }: Written): number[] => [...clips.keys()];

function apart(source: Written, result: Written, clips = everyClip(source), joints = jointsOf(source.file)): number {
  return Math.max(...clips.map((clip) => furthestApart(source.player, result.player, clip, joints)));
}

const cut: Trial = async (project, { file, player }) => {
  const longest = player.clips.reduce((a, b) => (b.duration > a.duration ? b : a));
  const source = await edited(project, file, { keep: longest.name.replace(/[^\w ]/g, '?') });
  const { fps } = openClip(source.file, source.file.model.clips[0]).clip;
  const first = Math.round((longest.duration * fps) / 4);
  const result = await edited(project, source.file, { frames: [first, 3 * first] });
  return furthestApart(source.player, result.player, 0, jointsOf(file), first / fps);
};

const mirrorTwice: Trial = async (project, source) => {
  const once = await edited(project, source.file, { mirror: true });
  return apart(source, await edited(project, once.file, { mirror: true }));
};

/** This includes whatever the rig's own two sides differ by. */
const mirrorImage: Trial = async (project, { file, player }) => {
  if (!isHumanoid(file.character.roles)) return undefined;
  const result = await edited(project, file, { mirror: true });
  const twins = (['Hand', 'Foot', 'LowerLeg', 'LowerArm'] as const).map((part): [number, number] => [
    nodeInRole(file, `left${part}`),
    nodeInRole(file, `right${part}`),
  ]);
  const [left, right] = (['leftUpperLeg', 'rightUpperLeg'] as const).map((role) =>
    referencePosition(file.character, file.character.roles.joints.get(role) ?? 0),
  );
  const across = left.sub(right).setY(0).normalize().round();
  return Math.max(...everyClip(result).map((clip) => furthestFromImage(player, result.player, clip, twins, across)));
};

/** The root joint is meant to move. */
const extract: Trial = async (project, source) => {
  const result = await edited(project, source.file, { rootMotion: 'extract', axes: 'x,y,z,yaw' });
  const root = result.file.model.rig.sourceIndices[rootJointOf(result.file.character) ?? -1];
  const others = jointsOf(source.file).filter((joint) => joint !== root);
  return apart(source, result, everyClip(source), others);
};

const addAndRemove: Trial = async (project, source) => {
  const added = await edited(project, source.file, { rootMotion: 'add' });
  const gaits = everyClip(added).filter((clip) => added.clips[clip].steps.some((step) => step.startsWith('added')));
  return apart(source, await edited(project, added.file, { rootMotion: 'remove' }), gaits);
};

const TRIALS = {
  Cut: cut,
  'Mirrored twice': mirrorTwice,
  'Mirror image': mirrorImage,
  Extracted: extract,
  'Added and removed': addAndRemove,
};

/** Errors against three.js playback of the source, over all clips, in millimetres on a character of 1.75 m. */
export async function benchExactness(project: Project, paths: string[]): Promise<void> {
  const rows: (string | number)[][] = [];
  for (const path of paths) {
    const source = await edited(project, await openFile(project, path));
    const row = [basename(path), source.clips.length];
    for (const trial of Object.values(TRIALS)) {
      const error = await trial(project, source).catch((thrown) => {
        if (!(thrown instanceof MotionQcError && thrown.code === 'EDIT_IMPOSSIBLE')) throw thrown;
      });
      row.push(typeof error === 'number' ? ((error * 1000) / scaleOf(source.file.character)).toFixed(3) : '-');
    }
    rows.push(row);
  }
  printTable(['File', 'Clips', ...Object.keys(TRIALS)], rows);
}
