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
    .describe('Since version 2. An entry without it accepts its fault on any frame.'),
});

export const baselineSchema = z
  .object({ version: z.literal([1, 2]), findings: z.array(entrySchema) })
  .meta({ title: 'motionqc baseline' });

export type Entry = z.infer<typeof entrySchema>;

/** A value that is worse than the accepted one by this factor is clearly worse, and not noise from a new export. */
const WORSE = 1.25;
/** A change of under this share of the limit is noise too, though near zero it may be by any factor. */
const NOISE = 0.01;

export const keyOf = ({ file, set, clip, copy, rule, code, subject }: Entry): string =>
  JSON.stringify([file, clip, copy, rule, code, subject, set]);

/** Frames by which a fault may move or spread with a new export. */
const SLACK = 2;
/** Findings in these units count names, which their message lists. */
const NAME_UNITS = ['joints', 'names', 'meshes'];

export function placeOf({ ranges, mesh, unit = '', message }: Finding): Entry['place'] {
  return { ranges, mesh, detail: NAME_UNITS.includes(unit) ? sha256(message).slice(0, 12) : undefined };
}

/** These measure the whole body, and name whichever joint is lowest: of two level feet, either with a new export. */
const WHOLE_BODY_RULES = ['floating'];

/** An entry or a finding that names no joint is about the whole body. */
export function isSameJoint(accepted: Entry, now: Entry): boolean {
  if (WHOLE_BODY_RULES.includes(now.rule)) return true;
  return accepted.joint === undefined || now.joint === undefined || accepted.joint === now.joint;
}

/** Whether a fault is where the accepted one was, and no wider. */
export function isSamePlace(accepted: Entry, now: Entry): boolean {
  const { place, joint } = accepted;
  if (!isSameJoint(accepted, now)) return false;
  if (!place) return true;
  // A shorter list may hold a new name. Only its first joint is known to be on the accepted one.
  if (place.detail !== now.place?.detail) return now.value === 1 && joint !== undefined && joint === now.joint;
  if (place.mesh !== now.place?.mesh) return false;
  const isAccepted = (frame: number): boolean =>
    (place.ranges ?? []).some(([from, to]) => frame >= from - SLACK && frame <= to + SLACK);
  return (now.place?.ranges ?? []).every(([from, to]) =>
    Array.from({ length: to - from + 1 }, (_, at) => from + at).every(isAccepted),
  );
}

/** Worse is further from the limit, on whichever side of it the value lies. With no limit, it is further from zero. */
function isWorseValue(accepted: number, now: number, limit: number | undefined, factor: number): boolean {
  if (limit === undefined || limit === now) return Math.abs(now) > Math.abs(accepted) * factor;
  const side = Math.sign(now - limit);
  // Too short, where too tall was accepted, is another fault.
  if (Math.sign(accepted - limit) === -side) return true;
  const bound = Math.sign(accepted) === side ? accepted * factor : accepted / factor;
  return side * (now - bound) > 0 && (factor === 1 || Math.abs(now - accepted) > NOISE * Math.abs(limit));
}

/** Whether a fault is graver or larger than the accepted one. `limit` is the one that its finding gives. */
export function isWorse(accepted: Entry, now: Entry, limit?: number): boolean {
  if (SEVERITY_RANK[now.severity] > SEVERITY_RANK[accepted.severity] || now.unit !== accepted.unit) return true;
  // A rule reports only a clip's worst frame, so a second glitch beside an accepted one shows as another run of frames.
  if (
    now.severity === 'error' &&
    ['pose-pop', 'heading-jump', 'rest-pose-frame'].includes(now.rule) &&
    (now.runs ?? 0) > (accepted.runs ?? 0)
  )
    return true;
  const factor = NAME_UNITS.includes(now.unit ?? '') ? 1 : WORSE;
  return now.value !== undefined && isWorseValue(accepted.value ?? 0, now.value, limit, factor);
}
