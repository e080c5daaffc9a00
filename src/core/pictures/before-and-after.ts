import type { Vector3 } from '../base/algebra.js';
import { highest } from '../base/series.js';
import type { Compared, ComparedClip, PlacedClip } from '../compare/compare.js';
import type { SurfaceChange } from '../compare/comparison.js';
import { describeChange, describeSurface } from '../compare/describe.js';
import { targetsOf } from '../compare/pair-morphs.js';
import type { Version } from '../compare/version.js';
import { numberOf } from '../edit/numbering.js';
import type { Finding } from '../gate/report.js';
import { morphedMeshesOf, siteOf } from '../measure/morphs.js';
import { positionAt } from '../motion/kinematics.js';
import { nodeNamed } from '../motion/model.js';
import type { ChangeFault } from '../rules/api/change-rule.js';
import type { Caption } from './captions.js';
import { chooseCloseUp } from './close-up.js';
import { frameClip, skeletonViewOf } from './framing.js';
import type { Framing, Marker, SheetPlan, Strip } from './plan.js';
import { type Sheet, TILE } from './sheets.js';

// Sheets with the earlier version in the upper row and the later in the lower, seen by one camera. The later model is
// the first that is loaded, and the earlier the second.

const COLUMNS = 4;
/** Characters that fit on a line of a sheet. */
const LINE = 115;

interface Scene {
  /** The earlier and the later. With no later one, the file is gone. */
  rows: [PlacedClip, PlacedClip?];
  /** The frame to show and the place to mark on it, in the row of `at`. */
  focus?: { at: PlacedClip; frame: number; position?: Vector3 | number[] };
  labels?: string[];
  title: string;
  badge: Caption;
  text: string;
}

const atRest = (version: Version): PlacedClip => ({
  clip: version.sample({ name: '', tracks: [], otherTracks: [], duration: 0 }),
  index: -1,
});

/** Each row's own framing, widened to hold the other's too. */
function sharedFramings(rows: PlacedClip[], times: number[]): Framing[] {
  const own = rows.map(({ clip }) => frameClip(clip, [...new Set(times.map((time) => clip.frameAt(time)))]));
  const [first] = own;
  const most = (of: (framing: Framing) => number): number => Math.max(...own.map(of));
  const follows = own.some(({ follow }) => follow);
  const aside = ({ centre }: Framing): number =>
    follows ? 0 : Math.hypot(centre[0] - first.centre[0], centre[1] - first.centre[1]);
  // A body that has burst would leave the sound one a dot.
  const capped = (value: number): number => Math.min(value, 4 * most(({ size }) => size));
  const halfWidth = (view: 0 | 1): number => capped(most((framing) => framing.halfWidths[view] + aside(framing)));
  return own.map((framing) => ({
    ...framing,
    facing: first.facing,
    centre: follows ? framing.centre : first.centre,
    halfWidths: [halfWidth(0), halfWidth(1)],
    bottom: -most(({ bottom }) => -bottom),
    top: most(({ top }) => top),
  }));
}

const wrapped = (text: string): string[] =>
  text.match(new RegExp(`\\S.{0,${LINE}}(?=\\s|$)|\\S{${LINE}}`, 'g'))?.slice(0, 4) ?? [];

function planScene({ rows: [old, now], focus, labels = ['BEFORE', 'AFTER'], title, badge, text }: Scene): Sheet {
  const rows = now ? [old, now] : [old];
  const { clip: longest } = highest(rows, ({ clip }) => clip.motion.clip.duration) ?? old;
  const severity = badge.tone === 'error' || badge.tone === 'warning' ? badge.tone : 'info';
  const position = focus?.position && ([...focus.position] as Marker['position']);
  const marker: Marker | undefined = position?.every(Number.isFinite) ? { node: -1, position, severity } : undefined;
  const focused = focus?.at.clip.motion.timeline.times[Math.min(focus.frame, focus.at.clip.frames - 1)];
  const columns = Math.min(COLUMNS - Number(marker !== undefined), longest.frames);
  const spread = Array.from({ length: columns }, (_, at) =>
    Math.round((at * (longest.frames - 1)) / (columns - 1 || 1)),
  );
  const times = spread.map((frame) => longest.motion.timeline.times[frame]);
  if (focused !== undefined) times[times.indexOf(highest(times, (time) => -Math.abs(time - focused)) ?? 0)] = focused;
  const framings = sharedFramings(rows, times);
  const shots: SheetPlan['shots'] = times.map((time) => ({ time, marker: time === focused ? marker : undefined }));
  if (focus && marker) {
    const place: Finding = { rule: '', severity: 'error', message: '', hint: '', frame: focus.frame, position };
    // A wider picture holds more across, and as much in height.
    const widened = COLUMNS / (shots.length + 1);
    for (const { closeUp } of chooseCloseUp(focus.at.clip, [place], framings[0]))
      shots.push({ time: focused ?? 0, marker, closeUp: closeUp && { ...closeUp, radius: closeUp.radius * widened } });
  }
  const strips = rows.map(({ clip, index }, row): Strip => {
    const shown = { model: rows.length - 1 - row, clip: index, skeleton: skeletonViewOf(clip.character) };
    return { view: 'quarter', framing: framings[row], shown: [shown] };
  });
  const { clip: latest } = rows.findLast(({ index }) => index >= 0) ?? old;
  const isPosed = rows.some(({ index }) => index >= 0);
  return {
    plan: { tile: [Math.floor((COLUMNS * TILE[0]) / shots.length), TILE[1]], shots, strips },
    badge,
    title,
    subtitle: old.clip.character.path.split('/').at(-1) ?? '',
    columns: shots.map(({ time, marker: own, closeUp }) => ({
      heading: isPosed ? `f${numberOf(latest, Math.round(time * latest.fps))} · ${time.toFixed(2)} s` : 'at rest',
      label: closeUp ? 'close-up' : '',
      tone: own?.severity,
      rows: labels.slice(0, rows.length),
    })),
    rows: [],
    notes: wrapped(text).map((line) => ({ text: line, tone: badge.tone })),
  };
}

function placeOf({ clip }: PlacedClip, joint: string | undefined, frame: number): Vector3 | undefined {
  const node = nodeNamed(clip.character.model.rig, joint);
  return node < 0 ? undefined : positionAt(clip.motion.worldAt(Math.min(frame, clip.frames - 1)), node);
}

/** Where a morph target acts most, on a frame. */
function placeOfMorph({ clip }: PlacedClip, name: string, frame: number): Vector3 | undefined {
  const { model } = clip.character;
  const target = targetsOf(model).find((own) => own.name === name && own.moves);
  const mesh = morphedMeshesOf(model).find(({ node }) => node === target?.part.node);
  return target && mesh && siteOf(clip, mesh, target.index, frame).position;
}

const CHANGED: Caption = { text: 'CHANGED', tone: 'info' };

/** A clip that was edited, where it differs most. */
export function planEdit({ change, old, now, distance }: ComparedClip, tolerance: number): Sheet | undefined {
  if (!old || !now || !distance || change.status === 'same') return undefined;
  const { frame, node, distance: metres } = distance.joints;
  const focus =
    change.morph && metres * 1000 <= tolerance
      ? { at: now, frame: change.morph.frame, position: placeOfMorph(now, change.morph.name, change.morph.frame) }
      : {
          at: now,
          frame,
          position: metres * 1000 > tolerance ? placeOf(now, now.clip.jointName(node), frame) : undefined,
        };
  return planScene({ rows: [old, now], focus, title: change.name, badge: CHANGED, text: describeChange(change) });
}

/** Both versions of a clip; if there is none, both at rest. */
function rowsOf({ before, after, clips }: Compared, at?: number): [PlacedClip, PlacedClip] {
  const { old = atRest(before), now = atRest(after) } = clips[at ?? -1] ?? {};
  return [old, now];
}

/** The morph at full weight in each of the pictures. */
function planMorph(compared: Compared, name: string, captions: Pick<Scene, 'title' | 'badge' | 'text'>): Sheet {
  const rows = rowsOf(compared);
  const focus = { at: rows[0], frame: 0, position: placeOfMorph(rows[0], name, 0) };
  const sheet = planScene({ rows, focus, ...captions });
  const target = targetsOf(compared.before.model).find((own) => own.name === name);
  const morph = target && (target.part.targetNames[target.index] || String(target.index));
  for (const shot of sheet.plan.shots) shot.morph = morph;
  for (const column of sheet.columns) column.heading = `${name} at full weight`;
  return sheet;
}

/** The meshes, where the skin differs most. */
export function planSurface(compared: Compared, surface: SurfaceChange): Sheet {
  const { deformed, morphs, reshaped } = surface;
  const captions = { title: 'skin', badge: CHANGED, text: describeSurface(surface).join('; ') };
  if (morphs && !deformed && !reshaped) return planMorph(compared, morphs[0].name, captions);
  const rows = rowsOf(
    compared,
    compared.clips.findIndex(({ change }) => change.name === deformed?.clip),
  );
  const focus = deformed && { at: rows[1], frame: deformed.frame ?? 0, position: deformed.position };
  return planScene({ rows, focus, ...captions });
}

const captionsFor = ({ rule, code, severity, status, message }: Finding, clip?: string) => ({
  title: clip ?? code?.replaceAll('-', ' ') ?? rule,
  badge: { text: status === 'worse' ? 'WORSE' : severity === 'error' ? 'BROKE' : 'WARNING', tone: severity },
  text: message,
});

/** A finding of the clip at `at`, or one about the file that shows in it. */
export function planFinding(compared: Compared, finding: Finding, at?: number): Sheet {
  const rows = rowsOf(compared, at);
  const { frame = 0, joint, position } = finding;
  const focus = { at: rows[1], frame, position: position ?? placeOf(rows[1], joint, frame) };
  const labels = at !== undefined && rows[0].index < 0 ? ['BEFORE: no such clip', 'AFTER'] : undefined;
  return planScene({ rows, focus, labels, ...captionsFor(finding, compared.clips[at ?? -1]?.change.name) });
}

/** What a change lost or spoiled. */
export function planFault(compared: Compared, finding: Finding, shown: NonNullable<ChangeFault['shown']>): Sheet {
  const { clip: at, frame = 0, node, morph } = shown;
  const captions = captionsFor(finding, compared.clips[at ?? -1]?.change.name);
  if (morph !== undefined) return planMorph(compared, morph, captions);
  const rows = rowsOf(compared, at);
  const isNodeGone = node !== undefined && !compared.pairing.nodes.has(nodeNamed(compared.pairing.before.rig, node));
  const lacks = isNodeGone ? node : at !== undefined && rows[1].index < 0 ? 'such clip' : undefined;
  const labels = lacks === undefined ? undefined : ['BEFORE', `AFTER: no ${lacks}`];
  return planScene({
    rows,
    labels,
    focus: { at: rows[0], frame, position: placeOf(rows[0], node, frame) },
    ...captions,
  });
}

/** A file that was deleted, in its longest clip. Its model is the only one that is loaded. */
export function planDeleted(before: Version, finding: Finding): Sheet {
  const { clips } = before.character.model;
  const longest = highest(clips, ({ duration }) => duration);
  const row = longest ? { clip: before.sample(longest), index: clips.indexOf(longest) } : atRest(before);
  return planScene({ rows: [row], ...captionsFor(finding) });
}
