import { dirname, parse, relative } from 'pathe';
import type { ProjectFiles } from './project-files.js';

const STRING = /"((?:[^"\\\n]|\\.){1,400})"|'((?:[^'\\\n]|\\.){1,400})'/g;
/** Where a script puts a value into a text: %s, {name} or {0}. */
const BLANK = /%[-+\d.]*[sdvx]|\{[^{}]*\}/;

/**
 * Tells whether a script may load a file. It may if one of its strings is the file's name, with or without its folders
 * and its extension; or is a path to a folder that holds the file, from which a path can be put together or listed.
 * Scripts are not run, so this errs towards yes.
 */
export function namedInScripts(files: ProjectFiles, scripts: string[]): (file: string) => boolean {
  const names = new Set<string>();
  /** The ends of paths: "res://art/units/%s.glb" gives "art/units". */
  const folders = new Set<string>();
  for (const script of scripts)
    for (const [, double, single] of files.peek(script).matchAll(STRING)) {
      const text = (double ?? single).replaceAll('\\\\', '/').toLowerCase();
      const [start] = text.split(BLANK);
      const path = start.replace(/^(res:)?[./]*/, '');
      if (start === text) names.add(parse(path).name).add(parse(path).base);
      // What ends in an extension is whole. Anything else may be a folder, or a folder and the start of a name.
      if (!start.includes('/') || /\.\w+$/.test(start)) continue;
      folders.add(path.replace(/\/$/, ''));
      if (!path.endsWith('/')) folders.add(dirname(path));
    }
  return (file) => {
    const path = relative(files.folder, file).toLowerCase();
    const { name, base } = parse(path);
    const steps: string[] = dirname(path).split('/');
    const isListed = steps.some((_, first) =>
      steps.some((__, last) => last >= first && folders.has(steps.slice(first, last + 1).join('/'))),
    );
    return names.has(name) || names.has(base) || isListed;
  };
}
