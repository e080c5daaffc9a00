import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createCharacter } from '../../../fixtures/character.js';
import { account, ledgerOf, requireWhole } from '../../../src/core/account/account.js';
import { packGlb } from '../../../src/core/formats/gltf/glb-editor.js';
import { validateGltf } from '../../../src/core/formats/gltf/validate.js';
import { readModel } from '../../support/clips.js';
import { asGltf, nodeNamed, SEEDED } from '../../support/helpers.js';
import { commandsUnder, equipped, laden, stored } from '../../support/laden.js';

const LOOSE = ['Sword', 'Ball', 'tail'];

/** By clip, all that it holds besides the body's motion, straight from the JSON. Each starts with its name. */
function contentsOf(glb) {
  const { json } = asGltf(glb);
  const ofChannel = ({ target, sampler }, samplers) => {
    const pointed = /^\/nodes\/(\d+)/.exec(target.extensions?.KHR_animation_pointer?.pointer ?? '');
    if (pointed)
      return `/nodes/${json.nodes[pointed[1]].name} ${json.accessors[samplers[sampler].output].componentType}`;
    const { name, mesh } = json.nodes[target.node];
    if (target.path === 'weights') return json.meshes[mesh].extras.targetNames;
    return LOOSE.includes(name) && target.path === (name === 'Ball' ? 'translation' : 'rotation') ? name : [];
  };
  const entries = json.animations.map(
    ({ name, channels, samplers, extras: { author, events = [], motionqc } = {} }) => [
      name,
      [
        ...(name === 'Aim_Pose' ? [] : channels.flatMap((channel) => ofChannel(channel, samplers))),
        ...events.map((event) => event.name),
        ...(author ? [`author ${author.id}`] : []),
        ...(motionqc?.loop ? ['motionqc.loop'] : []),
      ],
    ],
  );
  return new Map<string, string[]>(entries);
}

function longArmed() {
  const document = equipped();
  for (const side of ['l', 'r']) {
    const joint = nodeNamed(document, `lowerarm_${side}`);
    joint.setTranslation(joint.getTranslation().map((part) => part * 1.2));
  }
  return document;
}

it('through any chain of commands, what goes in comes out once, or is named', async () => {
  const run = await commandsUnder();
  const [source, like, other, bare] = await Promise.all([
    laden(),
    stored(equipped()),
    stored(longArmed()),
    stored(createCharacter([], { mesh: 'tiny' })),
  ]);
  const OF_MESHES = /^(Smile|Blink|\/nodes)/;
  const OF_EQUIPMENT = /^(Smile|Blink|\/nodes|Sword|Ball|tail)/;
  const OF_CUT = /^(early|late|motionqc.loop)$/;
  // Each step, and what it has a right to leave out.
  const steps = {
    convert: [(glb) => run.convert(glb)],
    'convert --reduce --meshopt': [(glb) => run.convert(glb, { reduce: 2, meshopt: true })],
    fix: [(glb) => run.fix(glb)],
    'fix --in-place': [(glb) => run.fix(glb, { inPlace: true })],
    'edit --mirror': [(glb) => run.edit(glb, { mirror: true })],
    'edit --fps --smooth': [(glb) => run.edit(glb, { fps: 24, smooth: true })],
    'edit --speed': [(glb) => run.edit(glb, { speed: 0.8 })],
    'edit --frames': [(glb) => run.edit(glb, { frames: '5:' }), OF_CUT],
    'edit --find-loop': [(glb) => run.edit(glb, { findLoop: true }), OF_CUT],
    'edit --keep': [(glb) => run.edit(glb, { keep: ['*', '!Wave'] }), /^Wave$/],
    pack: [(glb) => run.pack(glb), OF_MESHES],
    'pack --onto other': [(glb) => run.pack(glb, other)],
    'pack --onto bare': [(glb) => run.pack(glb, bare), OF_EQUIPMENT],
    'retarget --to like': [(glb) => run.retarget(glb, like)],
    'retarget --to other': [(glb) => run.retarget(glb, other, { inPlace: true })],
    'retarget --to bare': [(glb) => run.retarget(glb, bare), OF_EQUIPMENT],
    'build other': [(glb) => run.build(glb, other, { tier: { tolerance: 1, meshopt: true } })],
    'build bare': [(glb) => run.build(glb, bare, { entry: { mirror: true } }), OF_EQUIPMENT],
    'build clipsOut': [(glb) => run.build(glb, like, { clipsOut: 'clips.glb' }), OF_MESHES],
  };
  const names = Object.keys(steps);
  const seen = { carried: 0, named: 0 };
  const holds = async (chain) => {
    let glb = source;
    for (const name of chain) {
      const [step, mayGo = /^$/] = steps[name];
      // A cut may leave no cycle to find.
      const result = await step(glb).catch((error) => (error.code === 'NO_LOOP' ? undefined : Promise.reject(error)));
      if (!result) continue;
      const [before, after] = [glb, result.glb].map(contentsOf);
      const leftOut = result.said.filter((line) => line.includes('left out'));
      const isNamed = (thing) => leftOut.some((line) => line.includes(thing.split(' ')[0]));
      const gone = [...before].flatMap(([clip, things]) =>
        after.has(clip) ? things.filter((thing) => !after.get(clip).includes(thing)) : clip,
      );
      expect(gone.filter((thing) => !mayGo.test(thing) || !isNamed(thing))).toEqual([]);
      expect(gone.length > 0 || leftOut).toEqual(gone.length > 0 || []);
      for (const things of after.values()) expect(things).toEqual([...new Set(things)]);
      seen[gone.length > 0 ? 'named' : 'carried']++;
      glb = result.glb;
    }
    expect((await validateGltf(glb)).filter(({ severity }) => severity === 'error')).toEqual([]);
  };
  await fc.assert(fc.asyncProperty(fc.array(fc.constantFrom(...names), { minLength: 2, maxLength: 4 }), holds), {
    ...SEEDED,
    numRuns: names.length + 20,
    examples: names.map((name) => [[name]]),
  });
  expect(Math.min(seen.carried, seen.named)).toBeGreaterThan(10);
}, 120_000);

describe('the account goes by the bytes, whatever the command meant to write', () => {
  async function damaged(damage) {
    const glb = await laden();
    const { json, bin } = asGltf(glb);
    damage(json.animations[0], json);
    return { ledger: ledgerOf(await readModel(glb)), glb: packGlb(json, bin) };
  }

  it.each([
    ['clip "Walk"', (_, json) => json.animations.shift()],
    ['extras "author"', (walk) => walk.extras.author.id++],
  ])('and refuses a result without the %s', async (what, damage) => {
    const { ledger, glb } = await damaged(damage);
    expect(() => account([ledger], glb)).toThrow(what);
  });

  it.each([
    ['track', ['Ball'], (walk) => walk.channels.splice(-2, 1)],
    ['track', ['/nodes/Sword/extensions/KHR_node_visibility/visible'], (walk) => walk.channels.pop()],
    ['event', ['late'], (walk) => walk.extras.events.pop()],
    ['morph', ['Blink'], (_, json) => json.meshes[0].extras.targetNames.splice(1, 1, 'Frown')],
  ])('and names a lost %s, %j', async (kind, names, damage) => {
    const { ledger, glb } = await damaged(damage);
    expect(account([ledger], glb)).toMatchObject([
      [{ kind, names, clips: expect.arrayContaining(['Walk']), isAsked: false }],
    ]);
    expect(() => requireWhole(ledger, glb)).toThrow(names[0]);
  });
});

it('a build names the clips of a part, and not those that another entry takes', async () => {
  const run = await commandsUnder();
  const clips = ['Walk', 'Wave'].map((keep) => ({ from: 'input.glb', keep }));
  const { said } = await run.build(await laden(), await stored(equipped()), { clips });
  expect(said).toEqual(['left out 1 clip, Aim_Pose: not among those to keep']);
  const asPart = await run.build(await laden(), await stored(equipped()), { clips: [], parts: ['input.glb'] });
  expect(asPart.said).toContain('left out 3 clips, Walk, Wave, Aim_Pose: the file is not under "clips"');
});
