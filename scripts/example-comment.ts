import { execFileSync } from 'node:child_process';
import { cp, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createCharacter } from '../fixtures/character.js';
import { writeGlb } from '../src/core/formats/gltf/io.js';
import { check } from '../src/index.js';
import { writeOutput } from '../src/node/output.js';
import { packagePath } from '../src/node/package.js';

// Writes reports/example/pull-request: the comment on a change that sinks a walk.

const OUT = packagePath('reports/example/pull-request');

/** With a fixed author and date, so that the comment names the same commit each time. */
function git(...args: string[]): void {
  const date = '2025-01-01T00:00:00Z';
  const env = { ...process.env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
  execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], { env });
}

const exportHero = async (...clips: Parameters<typeof createCharacter>[0]): Promise<void> =>
  writeOutput('art/hero.glb', await writeGlb(createCharacter(clips)));

const folder = await mkdtemp(join(tmpdir(), 'motionqc-'));
process.chdir(folder);
await exportHero('Idle', 'Walk', 'Wave');
git('init', '--initial-branch', 'main');
git('add', '.');
git('commit', '-m', 'Add the hero');
await exportHero('Idle', { act: 'Walk', defect: 'sunk', amount: 0.07 }, 'Wave');

const { files } = await check('.', {
  against: 'main',
  out: 'report',
  cache: false,
  html: false,
  reporters: ['markdown'],
});
const findings = files.flatMap(({ clips }) => clips).flatMap((clip) => clip.findings);
await rm(OUT, { recursive: true, force: true });
for (const path of ['summary.md', ...findings.flatMap(({ sheet }) => sheet ?? [])])
  await cp(join('report', path), join(OUT, path));
process.chdir(packagePath());
await rm(folder, { recursive: true });
