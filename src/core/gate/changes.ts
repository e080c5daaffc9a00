import { count, listed, rounded } from '../base/text.js';
import type { ClipChange, Comparison } from './comparison.js';

/** How one clip changed, as plain, unescaped text. */
export function describeChange(change: ClipChange): string {
  const { status, before, after, worst, skin, meanMillimetres, morphWeight } = change;
  if (status === 'added' || status === 'removed') return status;
  const retimed =
    status === 'retimed' && before && after
      ? [`retimed from ${rounded(before.duration)} s to ${rounded(after.duration)} s`]
      : [];
  const moved =
    worst && worst.millimetres >= 0.005
      ? [
          `${worst.joint} is ${rounded(worst.millimetres)} mm away at frame ${worst.frame} (mean ${rounded(meanMillimetres ?? 0)} mm)`,
        ]
      : [];
  const turned = skin
    ? [`${skin.joint} turned at frame ${skin.frame}, moving its skin ${rounded(skin.millimetres)} mm`]
    : [];
  const morphed = morphWeight ? [`a morph weight differs by ${rounded(morphWeight)}`] : [];
  return [...(change.words ?? []), ...retimed, ...moved, ...turned, ...morphed].join('; ') || 'same';
}

/** With the name that it had, if that was another. */
export function changedName({ name, formerName }: ClipChange): string {
  return formerName === undefined ? name : `${formerName} → ${name}`;
}

export function skeletonLines({ skeleton }: Comparison): string[] {
  const kinds = [...new Set(skeleton.map(({ kind }) => kind))];
  const words: Record<string, string> = { missing: 'removed', extra: 'added' };
  return kinds.map(
    (kind) =>
      `joints ${words[kind] ?? kind}: ${listed(
        skeleton.filter((change) => change.kind === kind).map(({ detail }) => detail),
        12,
      )}`,
  );
}

export function diffHeadline({ differs, clips, tolerance }: Comparison): string {
  const changed = clips.filter(({ status }) => status !== 'same').length;
  return differs
    ? `${changed} of ${count(clips.length, 'clip')} changed (tolerance ${tolerance} mm)`
    : `No motion differs by more than ${tolerance} mm in ${count(clips.length, 'clip')}`;
}
