import { groupBy } from '../base/group.js';
import { shownFrame, sourceFrameOf } from '../base/shown-frame.js';
import { count, degrees, length, listed, rounded } from '../base/text.js';
import type { ClipChange, Comparison, Item, SurfaceChange } from './comparison.js';

// A comparison in words. All of it is plain, unescaped text.

const NOUNS: Record<Item['kind'], [one: string, several?: string]> = {
  file: ['file'],
  clip: ['clip'],
  joint: ['joint'],
  socket: ['attachment point'],
  node: ['node'],
  mesh: ['mesh', 'meshes'],
  morph: ['morph target'],
  material: ['material'],
  event: ['event'],
  pointer: ['pointer track'],
};

export const counted = (kind: Item['kind'], number: number): string => count(number, ...NOUNS[kind]);

/** "Walk → Run", or "hit in Attack". */
export function itemName({ name, newName, clip }: Item): string {
  return `${name}${newName === undefined ? '' : ` → ${newName}`}${clip === undefined ? '' : ` in ${clip}`}`;
}

export function groupedBy<Member>(members: Member[], keyOf: (member: Member) => unknown): Member[][] {
  return [...groupBy(members, (member) => JSON.stringify(keyOf(member))).values()];
}

/** How one clip changed. */
export function describeChange(change: ClipChange): string {
  const { status, before, after, worst, skin, turn, meanMillimetres, morphWeight, morph, pointer } = change;
  if (status === 'added' || status === 'removed') return status;
  const at = ({ frame }: { frame: number }): string => `at frame ${sourceFrameOf(frame, change.numbering)}`;
  const phrases = [
    ...(change.words ?? []),
    status === 'retimed' &&
      before &&
      after &&
      `retimed from ${rounded(before.duration)} s to ${rounded(after.duration)} s`,
    worst &&
      worst.millimetres >= 0.005 &&
      `${worst.joint} is ${rounded(worst.millimetres)} mm away ${at(worst)} (mean ${rounded(meanMillimetres ?? 0)} mm)`,
    skin &&
      `${skin.joint} turned${turn?.joint === skin.joint ? ` by ${degrees(turn.degrees)}` : ''} ${at(skin)}, moving its skin ${rounded(skin.millimetres)} mm`,
    turn && turn.joint !== skin?.joint && `${turn.joint} is turned by ${degrees(turn.degrees)} ${at(turn)}`,
    morphWeight &&
      (morph
        ? `the weight of morph ${morph.name} on ${morph.mesh} differs by ${rounded(morphWeight)} ${at(morph)}`
        : `a morph weight differs by ${rounded(morphWeight)}`),
    pointer && `${pointer.name} differs by ${rounded(pointer.difference)} ${at(pointer)}`,
  ];
  return phrases.filter(Boolean).join('; ') || 'same';
}

/** With the name that it had, if that was another. */
export function changedName({ name, formerName }: ClipChange): string {
  return formerName === undefined ? name : `${formerName} → ${name}`;
}

export function describeSurface({ deformed, reshaped, influences, morphs = [] }: SurfaceChange): string[] {
  const when = deformed?.clip === undefined ? 'at rest' : `in ${deformed.clip} at frame ${shownFrame(deformed)}`;
  const shares = reshaped?.map(({ mesh, share }) => `${mesh} (${Math.ceil(100 * share)}% of its vertices)`);
  const morphLines = groupedBy(morphs, ({ stilled }) => stilled).map((group) => {
    const names = listed(
      group.map(({ name, mesh, millimetres }) => `${name} on ${mesh} (${length(millimetres / 1000)})`),
    );
    return `${group[0].stilled ? 'morph targets that no longer move a part' : 'morph targets reshaped'}: ${names}`;
  });
  const lines = [
    deformed &&
      `the skin of ${deformed.mesh} near ${deformed.joint} is ${length(deformed.millimetres / 1000)} from where it was, ${when}`,
    shares && `remodelled: ${listed(shares)}`,
    influences && `a vertex follows at most ${count(influences.after, 'joint')}, was ${influences.before}`,
  ];
  return [...lines.filter((line) => line !== undefined), ...morphLines];
}

/** A line about the file as a whole. */
export interface FileLine {
  topic: 'size' | 'contents' | 'skeleton' | 'skin';
  text: string;
  sheet?: string;
}

/**
 * What changed, apart from each clip's motion. Clips that came or went are told with the clips, and what one of the
 * errors and warnings among `findings` says is not said again.
 */
export function fileLines(
  { size, inventory, skeleton, surface }: Comparison,
  findings: { code?: string; severity: string }[] = [],
): FileLine[] {
  const said = new Set(findings.flatMap(({ code, severity }) => (severity === 'info' ? [] : code)));
  const told = (inventory ?? []).filter(
    ({ kind, change, use }) =>
      !said.has(`${kind}-${change}`) && (kind === 'clip' ? change === 'renamed' : use !== 'none' || kind === 'joint'),
  );
  const contents = groupedBy(told, ({ kind, change }) => [kind, change]).map(
    (group) => `${counted(group[0].kind, group.length)} ${group[0].change}: ${listed(group.map(itemName), 12)}`,
  );
  // A comparison that was stored before there was an inventory has its joints here alone.
  const posed = skeleton.filter(({ kind }) => !inventory || kind.startsWith('re-'));
  const words: Record<string, string> = { missing: 'removed', extra: 'added' };
  const joints = groupedBy(posed, ({ kind }) => kind).map(([{ kind }, ...others], at, groups) => {
    const details = groups[at].map(({ detail }) => detail);
    return `${count(others.length + 1, 'joint')} ${words[kind] ?? kind}: ${listed(details, kind === 're-posed' ? 4 : 12)}`;
  });
  const about = (topic: FileLine['topic'], texts: string[]): FileLine[] => texts.map((text) => ({ topic, text }));
  return [
    ...about(
      'size',
      size && !said.has('size') ? [`the body is ${length(size.after)} tall, was ${length(size.before)}`] : [],
    ),
    ...about('contents', contents),
    ...about('skeleton', joints),
    ...(surface ? [{ topic: 'skin' as const, text: describeSurface(surface).join('; '), sheet: surface.sheet }] : []),
  ];
}

export function diffHeadline(comparison: Comparison): string {
  const { differs, clips, tolerance } = comparison;
  if (!differs) return `No motion differs by more than ${tolerance} mm in ${count(clips.length, 'clip')}`;
  const changed = clips.filter(({ status }) => status !== 'same').length;
  const topics = [...new Set(fileLines(comparison).map(({ topic }) => topic))];
  const rest = topics.length > 0 ? `${changed > 0 ? ', and so did' : ', but'} the ${topics.join(' and ')}` : '';
  return `${changed} of ${count(clips.length, 'clip')} changed${rest}${rest && changed === 0 ? ' did' : ''} (tolerance ${tolerance} mm)`;
}
