import { describe, expect, it } from 'vitest';
import { createCharacter } from '../../../fixtures/character.js';
import { namedMovements, readName } from '../../../src/core/profile/clip-name.js';
import { findingOf, judge } from '../../support/helpers.js';

describe('a name', () => {
  it.each([
    ['Caminar', 'hero', 'stride'],
    ['Armature|correr_01', 'hero', 'stride'],
    ['Ходьба', 'hero', 'stride'],
    ['待機', 'hero', 'idle'],
    ['Angriff', 'hero', 'action'],
    ['mixamo.com', 'Jumper@Walking', 'stride'],
    ['Scene', 'Walker@Idle', 'idle'],
    ['Run_No_Jump', 'hero', 'stride'],
    ['No', 'hero', 'action'],
  ])('%s in the file %s says %s', (clip, file, movement) => {
    expect(namedMovements(readName(clip, file)).values).toEqual([movement]);
  });

  it('is plain only if no word adds to a walk, a run or an idle', () => {
    const names = ['Walk_Forward_Loop', 'Stand_Idle', 'Sneak', 'Walk_Injured'];
    expect(names.map((name) => readName(name, 'hero').isQualified)).toEqual([false, false, true, true]);
  });

  it('reads a 2 between states as "to", and any other as a number', () => {
    expect(['Idle2Walk', 'Walk2', 'Walk_2_Left'].map((name) => readName(name, 'hero').says.transition)).toEqual([
      '2',
      undefined,
      undefined,
    ]);
  });
});

describe('the motion alone', () => {
  const clipOf = async (recipe) => (await judge(createCharacter([recipe]), {}, 'a.glb')).clips[0];

  it.each([
    ['Walk', 'gait'],
    ['WalkForward', 'gait'],
    ['Idle', 'idle'],
  ])('shows that a nameless %s is a grounded %s that loops', async (act, activity) => {
    expect((await clipOf({ act, name: 'Take 001' })).inferences).toMatchObject({
      activity: { value: activity, source: 'motion' },
      kind: { value: 'loop', source: 'motion' },
      support: { value: 'grounded', source: 'motion' },
    });
  });

  it.each(['Walk', 'Caminar', 'Take 001', 'xq7'])('blocks a walk that is cut short, called %s', async (name) => {
    const clip = await clipOf({ act: 'Walk', name, defect: 'cutShort', amount: 0.3 });
    expect(findingOf(clip, 'loop-seam').severity).toBe('error');
  });

  it.each(['Walk', 'Dash', 'Take 001'])('blocks a walk that hovers, called %s', async (name) => {
    expect(findingOf(await clipOf({ act: 'Walk', name, defect: 'hovering' }), 'floating').severity).toBe('error');
  });
});
