import { readFileSync } from 'node:fs';
import type { Metafile } from 'esbuild';
import { globSync } from 'tinyglobby';

/** A package's licence files; for one that has none, the licence that its manifest and README state. */
function noticeOf(folder: string): string {
  const { name, version, license, author } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  const find = (pattern: string): string[] =>
    globSync(pattern, { cwd: folder, caseSensitiveMatch: false })
      .sort()
      .map((file) => readFileSync(`${folder}/${file}`, 'utf8'));
  const texts = find('{licen[cs]e,notice,copying}*');
  const inReadme = find('readme*').flatMap((readme) => /^#* ?licen[cs]e\b[\s\S]*/im.exec(readme)?.[0] ?? []);
  if (texts.length === 0 && !license) throw new Error(`${name} is bundled and states no licence`);
  const stated = `Licence: ${license}${author ? `, by ${author.name ?? author}` : ''}`;
  return [`${name} ${version}`, ...(texts.length > 0 ? texts : [stated, ...inReadme])].join('\n\n');
}

/** The notices of every package that has a module among `inputs`, the paths in a bundle's metafile. */
export function noticesFor(inputs: string[]): string {
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  // three.js carries the Zstandard decoder, whose licence stands only in that module.
  const carried = inputs
    .filter((path) => path.endsWith('zstddec.module.js'))
    .flatMap(
      (path) => /BSD License[\s\S]*?SUCH DAMAGE\./.exec(readFileSync(path, 'utf8'))?.[0].replace(/^\* ?/gm, '') ?? [],
    );
  return [...new Set([...[...folders].map(noticeOf), ...carried])].sort().join(`\n\n${'-'.repeat(80)}\n\n`);
}

/** The modules in one output of a bundle, or in all. */
export function inputsOf({ outputs }: Metafile, output?: string): string[] {
  return Object.entries(outputs).flatMap(([path, { inputs }]) =>
    output && path !== output ? [] : Object.keys(inputs),
  );
}
