import './jitless.js';
import { dirname, join } from 'pathe';
import { MotionQcError, toErrorRecord } from '../../core/base/errors.js';
import type { Progress } from '../../core/base/progress.js';
import { checkInMemory, projectInMemory } from '../../core/commands/check/check-bytes.js';
import { compareExports } from '../../core/commands/studio/compare-exports.js';
import type { Project } from '../../core/gate/project.js';
import type { FileReport } from '../../core/gate/report.js';
import { conclude } from '../../core/gate/verdict.js';
import { blockId, pathKey } from '../../core/pictures/review-data.js';
import { setBlockId } from '../../core/pictures/set-review-data.js';
import { type Packed, pack, packModel, Versions } from '../../reporters/versions.js';
import { takeIn } from './intake.js';
import type { Checked, Sorted, TaskReply, TaskRequest, Tasks } from './messages.js';
import { repairDropped } from './repair.js';
import { snapshotOf } from './snapshot.js';
import { sortFiles, uncheckedNotices } from './sorting.js';

// Judges what was dropped, off the page's own thread.

const versions = new Versions({ tellsOfNewFiles: false });
let project: Project | undefined;
let reports: FileReport[] = [];

async function check(held: Sorted[], onProgress: (progress: Progress) => void): Promise<Checked> {
  if (!held.some(({ role }) => role === 'model')) {
    const hint = uncheckedNotices(held)
      .map(({ message }) => message)
      .join(' ');
    throw new MotionQcError(
      'NO_FILES',
      'There is no model to check.',
      hint || 'What was dropped is kept: now drop the models.',
    );
  }
  const { files, refused, asked, ...options } = takeIn(held);
  const blocks: Packed[] = [];
  const models = new Map<string, Packed>();
  const sideFiles = new Map<string, string[]>();
  const keep = (owner: string, model?: Uint8Array): string | undefined =>
    model && models.set(owner, packModel(model)).get(owner)?.[0];
  const judged = await checkInMemory(
    files,
    { ...options, onProgress },
    {
      pictures: { sheets: false, reviews: true, model: true },
      onFile({ report: { path }, reviews, model: glb, resources }) {
        sideFiles.set(
          path,
          resources.map(([name]) => name),
        );
        const model = keep(path, glb);
        blocks.push(...reviews.map((review, at) => pack(blockId('review', pathKey(path), at), { ...review, model })));
      },
      onSet({ report, review, model }) {
        if (review) blocks.push(pack(setBlockId(report), { ...review, model: keep(setBlockId(report), model) }));
      },
    },
  );
  const opened = await projectInMemory(files, options);
  project = opened;
  reports = judged.files;
  versions.note(
    judged.files,
    ({ path }) => snapshotOf(opened, path, sideFiles.get(path)),
    JSON.stringify(opened.config),
  );
  await versions.compare((job) => compareExports(opened, job));
  const all = [...judged.files, ...refused].sort((a, b) => (a.path < b.path ? -1 : 1));
  const notices = [...uncheckedNotices(held, opened.config.project), ...judged.notices];
  const { report, exports } = versions.annotate(conclude({ ...judged, notices, files: all }));
  const beside = [...sideFiles].flatMap(([path, names]) => names.map((name) => join(dirname(path), name)));
  return {
    used: [...all.map(({ path }) => path), ...beside, ...asked],
    report,
    exports,
    blocks: [...blocks, ...models.values(), ...versions.blocks],
    place: options.config ? { cwd: '/', config: options.config } : undefined,
  };
}

const repair: Tasks['repair'] = async (job) => {
  const original = reports.find(({ path }) => path === job.path);
  if (!project || !original) throw new MotionQcError('NO_FILES', 'The files are no longer held.', 'Drop them again.');
  return repairDropped(project, original, job);
};

let turn = Promise.resolve();

addEventListener('message', ({ data: { task, input }, ports: [port] }: MessageEvent<TaskRequest>) => {
  const reply = (message: TaskReply): void => port.postMessage(message);
  const tasks: Tasks = { sort: sortFiles, check: (files) => check(files, (progress) => reply({ progress })), repair };
  turn = turn
    .then(async () => reply({ value: await tasks[task](input) }))
    .catch((error) => reply({ error: toErrorRecord(error) }));
});
