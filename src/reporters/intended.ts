import { dirname, relative, resolve } from 'pathe';
import type { Override } from '../core/config/config-schema.js';
import type { Finding } from '../core/gate/report.js';
import type { StudioState } from './studio-state.js';

/** Where a fact about the clip explains a finding, that is declared. Any other is kept in the report as info. */
function settingsFor({ rule, code }: Finding): Override {
  if (rule === 'loop-seam' && code === undefined) return { kind: 'one-shot' };
  if (rule === 'floating') return { support: 'airborne' };
  return { rules: { [rule]: 'info' } };
}

/** A glob for this text alone. Brackets round a character make it plain, and are left alone in Windows paths. */
function literal(text: string): string {
  return text.replace(/[*?[{]/g, '[$&]');
}

/**
 * A config that declares a finding intended, in one clip or, with no `clip`, in its file. Without `place` the config is
 * taken to be in the working folder.
 */
export function intendedConfig(finding: Finding, path: string, clip?: string, place?: StudioState['place']): string {
  const way = place ? relative(dirname(place.config), resolve(place.cwd, path)) : path;
  // A name with no slash would match in every folder.
  const files = literal(way.includes('/') ? way : `/${way}`);
  const override = { files, clips: clip === undefined ? undefined : literal(clip), ...settingsFor(finding) };
  return JSON.stringify({ overrides: [override] }, null, 2);
}
