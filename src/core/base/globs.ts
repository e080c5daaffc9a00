import { relative } from 'pathe';
import picomatch from 'picomatch/posix.js';

// Every glob, of inputs, files or names, means what it means here: any letter case, any Unicode form, parentheses as text.

const matchers = new Map<string, (text: string) => boolean>();

/** A glob also matches its own text, since names hold brackets. */
export function matchesGlob(glob: string, text: string): boolean {
  let matcher = matchers.get(glob);
  if (!matcher) {
    const pattern = glob.normalize();
    const isExtended = /[@?+*!]\(/.test(pattern);
    // picomatch never returns from a pattern that ends in four backslashes, so an escaped one is given by its code.
    const source = pattern.replaceAll('\\\\', '\\x5c');
    const patterns = [source.replace(/[|()]/g, '\\$&'), ...(isExtended ? [source] : [])];
    const matches = pattern ? picomatch(patterns, { nocase: true, dot: true, nonegate: true }) : () => false;
    matcher = (candidate) => candidate.toLowerCase() === pattern.toLowerCase() || matches(candidate);
    matchers.set(glob, matcher);
  }
  return matcher(text.normalize());
}

/**
 * The last glob that matches decides, and one that starts with "!" decides against. `initially` is the answer if none
 * does: by default no, unless the list starts by excluding.
 */
function decide(globs: string | string[], matches: (glob: string) => boolean, initially?: boolean): boolean {
  const list = [globs].flat();
  const excludes = (glob = ''): boolean => /^!(?!\()./.test(glob);
  const last = list.findLast((glob) => matches(excludes(glob) ? glob.slice(1) : glob));
  return last === undefined ? (initially ?? excludes(list[0])) : !excludes(last);
}

/** For names of clips, joints and meshes, in which a slash is only a letter. */
export function matchesName(globs: string | string[], ...names: string[]): boolean {
  const flat = (text: string): string => text.replaceAll('/', '\u2215');
  const isOwnText = [globs].flat().some((glob) => glob.startsWith('!') && names.includes(glob));
  return isOwnText || decide(globs, (glob) => names.some((name) => matchesGlob(flat(glob), flat(name))));
}

/**
 * As in .gitignore: a glob with no slash matches at any depth, one that starts with a slash starts at `folder`, and a
 * folder's name matches what is in it. Both paths are absolute.
 */
export function matchesPath(globs: string | string[], folder: string, path: string, initially?: boolean): boolean {
  const way = relative(folder, path);
  const matches = (written: string): boolean => {
    const glob = written.replaceAll('\\', '/').replace(/\/$/, '') || '**';
    const within = (pattern: string, text: string): boolean =>
      matchesGlob(pattern, text) || matchesGlob(`${pattern}/**`, text);
    if (!glob.includes('/') || glob.startsWith('**/')) return within(`**/${glob}`, way.replace(/^(\.\.\/)+/, ''));
    return within(glob.replace(/^\.?\//, ''), way) || within(glob, path);
  };
  return decide(globs, matches, initially);
}

/** The glob by which `matchesName` takes a name as plain text. Signs go by their codes, which no parser reads as syntax. */
export function globOfName(name: string): string {
  return name.replace(/[\\*?[\]{}!"@+$^]/g, (sign) => `\\x${sign.charCodeAt(0).toString(16)}`);
}

/** The same for `matchesPath` and a file in its `folder`. A backslash is a slash there, so signs go in brackets. */
export function globOfFile(name: string): string {
  return `/${name.replace(/[*?[{"@+]|(?<=!)\(/g, '[$&]')}`;
}
