import { expect, it } from 'vitest';
import { measureFile } from '../../../src/core/commands/measure/measure.js';
import { projectWith, scratch } from '../../support/helpers.js';
import { commandsUnder, equipped, laden, stored } from '../../support/laden.js';

it.each(['edit', 'pack', 'retarget', 'build', 'measure'])(
  '%s refuses one idle glob among good ones, and offers the nearest name',
  async (name) => {
    const [run, glb, body] = [await commandsUnder(), await laden(), await stored(equipped())];
    const keep = ['Walk', 'Wavee', '!Nothing'];
    const commands = {
      edit: () => run.edit(glb, { keep }),
      pack: () => run.pack(glb, body, { keep }),
      retarget: () => run.retarget(glb, body, { keep }),
      build: () => run.build(glb, body, { entry: { keep } }),
      measure: async () => measureFile(await projectWith(), { path: scratch().write('a.glb', glb), keep }),
    };
    await expect(commands[name]()).rejects.toMatchObject({
      message: expect.stringContaining('"Wavee"'),
      hint: 'Did you mean "Wave"?',
    });
  },
);

it.each([{ findLoop: true }, { frames: '5:20' }])('edit %j keeps a pose, and names an empty take', async (edits) => {
  const run = await commandsUnder();
  const { glb } = await run.edit(await laden(), { keep: ['Walk', 'Aim_Pose'] });
  expect((await run.edit(glb, edits)).clips.map(({ name }) => name)).toEqual(['Walk', 'Aim_Pose']);
  const { clips, said } = await run.edit((await run.edit(glb, { rename: 'Aim_Pose=Take 001' })).glb, edits);
  expect([clips.length, said]).toEqual([1, expect.arrayContaining(['left out 1 clip, Take 001: unnamed and still'])]);
});
