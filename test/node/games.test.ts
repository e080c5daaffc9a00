import { XMLParser } from 'fast-xml-parser';
import { describe, expect, it } from 'vitest';
import { byState } from '../support/engines.js';
import { godotGame, sceneOf } from '../support/games.js';
import { keyedHero } from '../support/sets.js';

const HERO = await keyedHero('Idle', 'Wave');

describe('a state that was not played', () => {
  it('is unknown, as are its transitions, and every reporter counts it', async () => {
    const game = godotGame({
      'hero.glb': HERO,
      'hero.tscn': sceneOf('hero.glb', ['Idle', 'Wave']),
      'boss.blend': 'BLENDER',
      'boss.tscn': sceneOf('boss.blend', ['Idle', 'Roar', 'Die']),
    });
    const { code, stdout, report } = await game.check('--reporter', 'markdown,junit');
    const [boss, hero] = report.sets;
    expect(code).toBe(0);
    expect(byState(boss, 'verdict')).toEqual({ Idle: 'unknown', Roar: 'unknown', Die: 'unknown' });
    expect(boss.transitions.map(({ verdict }) => verdict)).toEqual(Array(4).fill('unknown'));
    expect([...hero.states, ...hero.transitions].map(({ verdict }) => verdict)).toEqual(Array(4).fill('pass'));
    expect(report.summary).toMatchObject({ states: 5, judgedStates: 2 });
    for (const text of [stdout, game.read('motionqc-report/summary.md').toString()])
      expect(text).toContain('2 of 5 states judged');
    const junit = new XMLParser({ ignoreAttributes: false }).parse(game.read('motionqc-report/junit.xml'));
    const cases = junit.testsuites.testsuite.flatMap(({ testcase }) => testcase);
    expect(cases.filter(({ skipped }) => skipped?.['@_message'].includes('boss.blend'))).toHaveLength(7);
  });
});
