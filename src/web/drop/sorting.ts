import { listed } from '../../core/base/text.js';
import { configSchema } from '../../core/config/config-schema.js';
import { isModelName } from '../../core/formats/read.js';
import type { Notice } from '../../core/gate/report.js';
import type { Dropped, Sorted } from './messages.js';

// In the worker: what each dropped file is.

/** Buffers, textures, and what a config may name. */
const SIDE_FILE = /\.(bin|json|png|jpe?g|webp|avif|ktx2|tga|bmp|tiff?|dds)$/i;
const PROJECT_FILE = /(^|\/)project\.godot$|\.(import|tscn|tres|meta|controller|anim|uproject|t3d)$/i;
/** Bytes that are looked at, to tell a config from another tool's. */
const PEEK = 65_536;
/** Keys that the configs of many tools have. */
const COMMON_KEYS = ['$schema', 'version', 'extends', 'plugins', 'ignore', 'project', 'root', 'browser'];

/** A JSON file outside any folder that is named for motionqc, or is named as a config and has a key of motionqc's. */
async function looksLikeConfig({ name, file }: Dropped): Promise<boolean> {
  if (!/^[^/]*\.json$/i.test(name) || /baseline|recipe|receipt|report/i.test(name)) return false;
  if (/motionqc/i.test(name)) return true;
  if (!/(^|[^a-z])config/i.test(name)) return false;
  const text = await file.slice(0, PEEK).text();
  const hasKey = (key: string): boolean => new RegExp(`"${key}"\\s*:`).test(text);
  const namesRuleSet = /"extends"\s*:\s*"(recommended|strict|mocap)"/.test(text);
  return namesRuleSet || Object.keys(configSchema.shape).some((key) => !COMMON_KEYS.includes(key) && hasKey(key));
}

function topmost(dropped: Dropped[], wanted: string): Dropped | undefined {
  const depth = ({ name }: Dropped): number => name.split('/').length;
  return dropped.filter(({ file }) => file.name === wanted).sort((a, b) => depth(a) - depth(b))[0];
}

/** Of one drop, at most one file is the config and one the baseline. */
export async function sortFiles(dropped: Dropped[]): Promise<Sorted[]> {
  const looks = await Promise.all(dropped.map(looksLikeConfig));
  const config = topmost(dropped, 'motionqc.config.json') ?? dropped[looks.lastIndexOf(true)];
  const baseline = topmost(dropped, 'motionqc.baseline.json');
  const roleOf = (own: Dropped): Sorted['role'] => {
    if (own === config || own === baseline) return own === config ? 'config' : 'baseline';
    return isModelName(own.name) ? 'model' : SIDE_FILE.test(own.name) ? 'side' : 'other';
  };
  return dropped.map((own) => ({ ...own, role: roleOf(own) }));
}

/** What the verdict does not cover. `project` is the config's setting. */
export function uncheckedNotices(held: Sorted[], project?: string): Notice[] {
  const others = held.flatMap(({ name, role }) => (role === 'other' ? name : []));
  const [ofProject, rest] = [true, false].map((wanted) => others.filter((name) => PROJECT_FILE.test(name) === wanted));
  const blender = rest.some((name) => /\.blend$/i.test(name))
    ? ' Export a .blend first, or give it to "motionqc check".'
    : '';
  const messages = [
    rest.length > 0 && `Not checked: ${listed(rest, 8)}. This page reads FBX, glTF, GLB, VRM, VRMA and BVH.${blender}`,
    (ofProject.length > 0 || project !== undefined) &&
      'This page does not read an engine’s import settings, clips or state machines. "motionqc check --project" does, and its verdict may differ.',
  ];
  return messages.flatMap((message) => (message ? { code: 'NOT_CHECKED', message } : []));
}
