import { rounded } from '../base/text.js';
import type { Comparison } from './comparison.js';

/** How one clip changed, as plain, unescaped text. */
export function describeChange({
  status,
  before,
  after,
  worst,
  skin,
  meanMillimetres,
  morphWeight,
}: Comparison['clips'][number]): string {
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
  return [...retimed, ...moved, ...turned, ...morphed].join('; ') || 'same';
}
