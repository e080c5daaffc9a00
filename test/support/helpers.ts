import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { createCharacter } from '../../fixtures/character.js';
import { findBrowser } from '../../scripts/find-browser.js';
import { loadConfig } from '../../src/core/config/config.js';
import { writeGlb } from '../../src/core/formats/gltf/io.js';
import { readAsset } from '../../src/core/formats/read.js';
import { writeAsset } from '../../src/core/formats/write.js';
import { judgeFile } from '../../src/core/gate/judge-file.js';
import { openBytes } from '../../src/core/gate/open.js';
import { openProject } from '../../src/core/gate/project.js';
import { extractModel } from '../../src/core/motion/extract.js';
import { packagePath } from '../../src/node/package.js';
import { nodePlatform } from '../../src/node/platform.js';

export const hasCorpus = Boolean(process.env.MOTIONQC_CORPUS);
export const hasBrowser = Boolean(findBrowser());
export const QUICK = ['--no-sheets', '--no-html', '--no-cache'];
export const SEEDED = { seed: 20, numRuns: 60 };

/** A folder that lasts for one test, with these files in it. Objects are written as JSON. */
export function scratch(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'motionqc-test-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const path = (name = '') => join(folder, name);
  const write = (name, content) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(
      path(name),
      typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content),
    );
    return path(name);
  };
  for (const [name, content] of Object.entries(files)) write(name, content);
  const read = (name) => readFileSync(path(name));
  const json = (name = 'motionqc-report/report.json') => JSON.parse(read(name).toString());
  return {
    path,
    write,
    read,
    json,
    run: (args, env = {}) => execute(process.execPath, [packagePath('dist/cli.js'), ...args], folder, env),
  };
}

/** The same, as this process's working folder. */
export function workingFolder(files = {}) {
  const folder = scratch(files);
  const before = process.cwd();
  process.chdir(folder.path());
  onTestFinished(() => process.chdir(before));
  return folder;
}

export function execute(command, args, cwd, env = {}) {
  return new Promise((resolve) => {
    const options = { cwd, env: { ...process.env, GITHUB_STEP_SUMMARY: '', ...env }, maxBuffer: 1e9 };
    execFile(command, args, options, (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, stdout, stderr }),
    );
  });
}

/** The sample character as a GLB. */
export const hero = (...recipes) => writeGlb(createCharacter(recipes));

/** The project of a config given as an object. */
export async function projectWith(settings = {}, folder = scratch()) {
  return openProject(
    nodePlatform,
    await loadConfig(nodePlatform, { config: folder.write('motionqc.config.json', settings) }),
  );
}

/** Opens a document or bytes in this thread, under a config given as an object. */
export async function open(source, settings = {}, name = 'hero.glb') {
  const folder = scratch();
  const bytes =
    typeof source === 'string' ? Buffer.from(source) : source instanceof Uint8Array ? source : await writeGlb(source);
  const project = await projectWith(settings, folder);
  return { project, file: await openBytes(project, bytes, folder.path(name)) };
}

export async function judge(source, settings = {}, name = 'hero.glb') {
  const { project, file } = await open(source, settings, name);
  return { ...(await judgeFile(project, file)), path: name };
}

export const findingOf = (judged, rule) => judged.findings.find((finding) => finding.rule === rule);

export const nodeNamed = (document, name) =>
  document
    .getRoot()
    .listNodes()
    .find((node) => node.getName() === name);

/** Takes a GLB apart, for tests that damage or extend its JSON. The buffer becomes a data URI. */
export function asGltf(glb) {
  const bytes = Buffer.from(glb);
  const length = bytes.readUInt32LE(12);
  const json = JSON.parse(bytes.toString('utf8', 20, 20 + length));
  const bin = bytes.subarray(28 + length);
  json.buffers[0].uri = `data:application/octet-stream;base64,${bin.toString('base64')}`;
  return { json, bin };
}

/** Any model file as a GLB, with nothing changed. */
export async function asGlb(path) {
  const asset = await readAsset(nodePlatform, path);
  return writeAsset(asset, extractModel(asset), { fromDocument: true });
}
