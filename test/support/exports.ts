import { expect } from 'vitest';
import { JOINTS } from '../../fixtures/skeleton.js';
import { memoryPlatform } from '../../src/core/base/memory-platform.js';
import { editClips } from '../../src/core/commands/edit/edit-clips.js';
import { loadConfig } from '../../src/core/config/config.js';
import { exportModel } from '../../src/core/export/export.js';
import { writeAsset } from '../../src/core/formats/write.js';
import { openFile } from '../../src/core/gate/open.js';
import { openProject } from '../../src/core/gate/project.js';

/** A file after `change`, which is options of `edit` or a function of its clips: as GLB, and as written in `format`. */
export async function exported(bytes, format, change = (clips) => clips, job = {}) {
  const platform = memoryPlatform([{ name: 'in.glb', bytes: new Uint8Array(bytes) }]);
  const project = await openProject(platform, await loadConfig(platform, {}));
  const file = await openFile(project, 'in.glb');
  const { asset, model } =
    typeof change === 'function'
      ? { ...file, model: { ...file.model, clips: change(file.model.clips) } }
      : await editClips(project, file, change);
  const glb = await writeAsset(asset, model);
  const written = await exportModel(platform, { glb, format, origin: { path: 'in.glb', reading: {} }, ...job });
  return { glb, bytes: written.bytes, ...written.exported };
}

const SAMPLE_JOINTS = JOINTS.map(({ name }) => name);

/** Metres: the furthest apart that two players put a joint of one name, on and between the frames of a clip. */
export function furthestApart(one, other, { clip = 0, joints = SAMPLE_JOINTS, rate = 90 } = {}) {
  const { duration } = one.clips[clip];
  expect(other.clips[clip].duration).toBeCloseTo(duration, 4);
  let most = 0;
  for (let step = 0; step <= duration * rate; step++) {
    for (const player of [one, other]) player.seek(clip, step / rate);
    for (const joint of joints) most = Math.max(most, one.position(joint).distanceTo(other.position(joint)));
  }
  return most;
}
