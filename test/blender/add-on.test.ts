import { existsSync } from 'node:fs';
import { strFromU8, unzipSync } from 'fflate';
import { expect, it } from 'vitest';
import { VERSION } from '../../src/core/base/version.generated.js';
import { packagePath } from '../../src/node/package.js';
import { hasBlender, runBlender } from '../support/blender.js';
import { scratch } from '../support/helpers.js';
import { keyedHero } from '../support/sets.js';

it.skipIf(!hasBlender)('the add-on checks a scene, and a click lands on the stray key', async () => {
  const folder = scratch({ 'hero.glb': await keyedHero('Walk', 'Wave'), 'home/.keep': '' });
  expect(await folder.run(['init', '--blender'])).toMatchObject({ code: 0 });
  expect(existsSync(folder.path('motionqc.config.json'))).toBe(false);
  const manifest = unzipSync(folder.read('motionqc-blender.zip'))['motionqc/blender_manifest.toml'];
  expect(strFromU8(manifest)).toContain(`\nversion = "${VERSION.split('-')[0]}"`);

  const home = { BLENDER_USER_RESOURCES: folder.path('home'), BLENDER_USER_SCRIPTS: folder.path('home') };
  await runBlender(packagePath('test/blender/use_add_on.py'), [], folder.path(), home);
  const seen = folder.json('seen.json');
  expect(seen.checked.findings[0]).toMatchObject({ rule: 'pose-pop', clip: 'Walk (new)', frame: 112 });
  expect(seen).toMatchObject({
    checked: { status: 'Exporting…', verdict: 'fail', summary: expect.stringMatching(/^2 clips, 1 error,/) },
    isUnchanged: true,
    place: { action: 'Walk (new)', frame: 112, bones: ['upperarm_l'], active: 'upperarm_l' },
    markedBefore: 0,
    marked: expect.arrayContaining([112]),
    keepsWave: true,
    control: { action: 'Reach', frame: 25, bones: ['hand_ik'] },
    note: 'Selected hand_ik, whose keys move upperarm_r.',
    wrongPath: { verdict: '', findings: [{ rule: 'USAGE' }] },
    isCleared: true,
    noCommand: { verdict: '', findings: [{ message: 'motionqc was not found at /nowhere/motionqc.' }] },
    isRemoved: true,
  });
  // The action plays, which with slots takes more than assigning it.
  expect(seen.armTurn).toBeGreaterThan(1.8);
  expect(folder.read('out/hero.glb').toString('latin1', 0, 4)).toBe('glTF');
});
