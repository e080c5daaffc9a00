import { expect, it, onTestFinished, vi } from 'vitest';
import { takeIn } from '../../src/web/drop/intake.js';

it.each([
  ['motionqc.config.json', true],
  ['strict.config.json', true],
  ['motionqc.recipe.json', false],
  ['motionqc.baseline.json', false],
  ['Motionqc.Baseline.json', false],
  ['config_pose.glb.receipt.json', false],
])('whether %s, dropped beside a model, is taken for the config: %s', (name, isConfig) => {
  vi.stubGlobal(
    'FileReaderSync',
    class {
      readAsArrayBuffer = () => new ArrayBuffer(0);
    },
  );
  onTestFinished(() => void vi.unstubAllGlobals());
  const dropped = ['hero.glb', name].map((own) => ({ name: own, file: new File([], own) }));
  expect(takeIn(dropped).config).toBe(isConfig ? name : undefined);
});
