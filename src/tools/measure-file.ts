import { MotionQcError } from '../base/errors.js';
import { suggest } from '../base/json.js';
import type { Config } from '../gate/config.js';
import { tidy } from '../gate/judge.js';
import { openClip, openFile } from '../gate/open.js';
import { matchesName } from '../gate/settings.js';
import { bodyOf } from '../measure/body.js';
import { frameSeries } from '../measure/plots.js';
import type { Performance } from '../measure/subject.js';

export interface MeasureJob {
  path: string;
  config: Config;
  format: 'csv' | 'json';
  keep?: string[];
  /** Globs of the joints whose world positions are wanted. */
  joints?: string[];
}

function columnsOf(clip: Performance, joints?: string[]): [name: string, values: Float32Array][] {
  const { lowest, heading, fromFirstPose, feet } = frameSeries(clip);
  const { rig } = clip.character.model;
  const position = (name: string, node: number): [string, Float32Array][] =>
    ['x', 'y', 'z'].map((axis, k) => [`${name}_${axis}`, clip.motion.path(node).filter((_, at) => at % 3 === k)]);
  return [
    ['time', clip.motion.timeline.times],
    ['lowest', lowest],
    ['heading', heading],
    ['from_first_pose', fromFirstPose],
    ...position('hips', Math.max(bodyOf(clip.character).hips, 0)),
    ...feet.flatMap(({ joint, height, speed, down }): [string, Float32Array][] => [
      [`${joint}_height`, height],
      [`${joint}_speed`, speed],
      [`${joint}_planted`, down],
    ]),
    ...rig.joints
      .filter((node) => joints && matchesName(joints, rig.names[node]))
      .flatMap((node) => position(`joint_${rig.names[node]}`, node)),
  ];
}

/** Quoted where needed, and marked as text where a spreadsheet would run it as a formula. */
function cell(text: string): string {
  const safe = /^[=+\-@\t\r]/.test(text) ? `'${text}` : text;
  return /[",\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

/** The per-frame series of a file's clips, as text. */
export async function measureFile({ path, config, format, keep, joints }: MeasureJob): Promise<string> {
  const file = await openFile(path, config);
  const all = file.character.model.clips;
  const wanted = all.filter((clip) => !keep || matchesName(keep, clip.name, file.character.nameOf(clip).text));
  if (wanted.length === 0)
    throw new MotionQcError(
      'NO_FILES',
      `There is no such clip in ${path}.`,
      keep && all.length > 0
        ? suggest(
            keep[0],
            all.map(({ name }) => name),
          )
        : 'Give a file that holds animation.',
    );
  const clips = wanted.map((source) => {
    const { clip } = openClip(file, source);
    return { name: source.name, fps: tidy(clip.fps), frames: clip.frames, columns: columnsOf(clip, joints) };
  });
  if (format === 'json') {
    const numbers = (values: Float32Array): (number | null)[] => Array.from(values, (value) => tidy(value) ?? null);
    const described = clips.map(({ columns, ...clip }) => ({
      ...clip,
      series: Object.fromEntries(columns.map(([name, values]) => [name, numbers(values)])),
    }));
    return `${JSON.stringify({ schemaVersion: 1, path, clips: described })}\n`;
  }
  const rows = clips.flatMap(({ name, frames, columns }) =>
    Array.from({ length: frames }, (_, frame) =>
      [cell(name), frame, ...columns.map(([, values]) => tidy(values[frame]) ?? '')].join(),
    ),
  );
  return `${[['clip', 'frame', ...clips[0].columns.map(([name]) => cell(name))].join(), ...rows].join('\n')}\n`;
}
