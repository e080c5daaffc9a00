import * as z from 'zod';
import { sha256 } from '../base/hash.js';
import { SEVERITY_RANK } from '../rules/api/finding.js';
import type { Finding } from './report.js';

const entrySchema = z.object({
  file: z.string().describe('From the baseline’s folder.'),
  set: z.string().optional().describe('For a state set, its name. "file" is then the file that declares it.'),
  clip: z.string().optional().describe('A clip, or a set’s state or transition.'),
  copy: z.int().optional().describe('Which of several clips of that name, from 2.'),
  subject: z.string().optional().describe('Which of several characters, unless it is the first.'),
  rule: z.string(),
  code: z.string().optional(),
  severity: z.enum(['error', 'warning']),
  joint: z.string().optional(),
  value: z.number().optional(),
  unit: z.string().optional(),
  runs: z.int().optional().describe('On how many runs of frames the fault showed.'),
  place: z
    .object({
      ranges: z
        .array(z.tuple([z.int(), z.int()]))
        .optional()
        .describe('The runs of frames that showed it.'),
      mesh: z.string().optional(),
      detail: z.string().optional().describe('For a finding that lists names, a hash of its message.'),
    })
    .optional()
    .describe('Since version 2. An entry without it accepts its fault on any frame and joint.'),
});

export const baselineSchema = z
  .object({ version: z.literal([1, 2]), findings: z.array(entrySchema) })
  .meta({ title: 'motionqc baseline' });

export type Entry = z.infer<typeof entrySchema>;

/** A value this much larger than the accepted one is clearly worse, and not noise from a new export. */
const WORSE = 1.25;

export const keyOf = ({ file, set, clip, copy, rule, code, subject }: Entry): string =>
  JSON.stringify([file, clip, copy, rule, code, subject, set]);

/** Frames by which a fault may move or spread with a new export. */
const SLACK = 2;
/** Two joints whose faults differ by less than this share take turns at being the worst, as left and right feet do. */
const TIE = 0.1;
/** Findings in these units count names, which their message lists. */
const NAME_UNITS = ['joints', 'names', 'meshes'];

export function placeOf({ ranges, mesh, unit = '', message }: Finding): Entry['place'] {
  return { ranges, mesh, detail: NAME_UNITS.includes(unit) ? sha256(message).slice(0, 12) : undefined };
}

/** Whether a fault is where the accepted one was, and no wider. */
function isSamePlace({ place, joint, value = 0 }: Entry, now: Entry): boolean {
  if (!place) return true;
  const size = Math.abs(now.value ?? 0);
  // Part of a list may have been mended.
  if (place.detail !== now.place?.detail) return size < Math.abs(value) && joint === now.joint;
  const isTie = Math.abs(size - Math.abs(value)) <= TIE * Math.abs(value);
  if (place.mesh !== now.place?.mesh || (joint !== now.joint && !isTie)) return false;
  const isAccepted = (frame: number): boolean =>
    (place.ranges ?? []).some(([from, to]) => frame >= from - SLACK && frame <= to + SLACK);
  return (now.place?.ranges ?? []).every(([from, to]) =>
    Array.from({ length: to - from + 1 }, (_, at) => from + at).every(isAccepted),
  );
}

export function covers(accepted: Entry, now: Entry): boolean {
  if (!isSamePlace(accepted, now)) return false;
  if (SEVERITY_RANK[now.severity] > SEVERITY_RANK[accepted.severity] || now.unit !== accepted.unit) return false;
  // A rule reports only a clip's worst frame, so a second glitch beside an accepted one shows as another run of frames.
  if (
    now.severity === 'error' &&
    ['pose-pop', 'heading-jump', 'rest-pose-frame'].includes(now.rule) &&
    (now.runs ?? 0) > (accepted.runs ?? 0)
  )
    return false;
  const margin = now.unit === 'joints' || now.unit === 'names' ? 1 : WORSE;
  return Math.abs(now.value ?? 0) <= Math.abs(accepted.value ?? 0) * margin;
}
