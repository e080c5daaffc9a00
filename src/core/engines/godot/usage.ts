import { dirname } from 'pathe';
import type { EngineProject } from '../engine-project.js';
import { namedInScripts } from '../named-in-scripts.js';
import { TEXT_RESOURCE } from './resource-file.js';
import type { Resources } from './resources.js';

const SCRIPT = /\.(gd|cs)$/i;
/** Where a game may keep the names of what its scripts load. */
const DATA = /\.(json|cfg|csv|ini|xml|ya?ml|toml)$/i;
const LARGEST_DATA = 2 ** 22;
/** An external resource's path, which may be relative; or any path or uid, in a property or a script. */
const REFERENCE = /(?<=\[ext_resource [^\n]{0,400}path=")[^"\n]+|(?:res|uid):\/\/[^"\\\n\0]+/g;

/** Which of Godot's models are used. Any mention counts, since a scene need not be reached from the main one to be loaded. */
export function usageOf(resources: Resources, referenced: Set<string>): Pick<EngineProject, 'unused'> {
  const { files, models } = resources;
  const texts = files.matching(TEXT_RESOURCE);
  const binaries = files.matching(/\.scn$/i);
  const scripts = [
    ...files.matching(SCRIPT),
    ...files.matching(DATA).filter((file) => files.size(file) < LARGEST_DATA),
  ];
  const mentioned = new Set(referenced);
  const withScripts: string[] = [];
  for (const file of [...texts, ...scripts]) {
    const text = files.peek(file);
    if (text.includes('script/source')) withScripts.push(file);
    for (const [reference] of text.matchAll(REFERENCE)) {
      const path = resources.locate(file, reference.replace(/::.*|(?<!\/)\/$/, ''));
      if (path !== resources.rootOf(file)) mentioned.add(files.find(path) ?? path);
    }
  }
  if (texts.length + binaries.length === 0) return { unused: [] };
  const isNamed = namedInScripts(files, [...scripts, ...withScripts]);
  // A property may name a folder, from which a script loads what it finds.
  const isMentioned = (path: string): boolean =>
    mentioned.has(path) || (path !== dirname(path) && isMentioned(dirname(path)));
  const unused = [...models.values()].filter(({ file, clips, saved }) => {
    const made = [...saved, ...[...clips.values()].flatMap(({ savedAs = [] }) => savedAs)];
    return ![file, ...made.map((path) => resources.locate(file, path))].some(
      (path) => isMentioned(path) || isNamed(path),
    );
  });
  return { unused: unused.map(({ file }) => file) };
}
