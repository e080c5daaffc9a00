import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  animation,
  External,
  importFile,
  Literal,
  library,
  machine,
  nodePath,
  packed,
  Resource,
  resourceFile,
  sceneFile,
  storedAnimation,
  track,
  treeNodes,
  treeScene,
  typed,
  valueTrack,
} from '../../../fixtures/engines/godot.js';
import { binaryFile, packedScene } from '../../../fixtures/engines/godot-binary.js';
import { Matrix4, Quaternion, Vector3 } from '../../../src/core/base/algebra.js';
import { Motion } from '../../../src/core/motion/motion.js';
import { readModel } from '../../support/clips.js';
import { byState, HERO, judgeProject, readProject } from '../../support/engines.js';
import { SEEDED } from '../../support/helpers.js';

const { model } = await readModel(HERO);
const { names, rest, joints, parents } = model.rig;
const TYPES = { translation: 'position_3d', rotation: 'rotation_3d', scale: 'scale_3d' };
const boneOf = (node) => `Armature/Skeleton3D:${names[node]}`;
const clipNamed = (name) => model.clips.find((clip) => clip.name === name);
const keysOf = ({ times, values, size }) =>
  [...times].map((time, at) => [time, ...values.subarray(at * size, (at + 1) * size)]);

/** One of the model's clips as Godot 4 stores it. */
const tracksOf = (name) =>
  clipNamed(name).tracks.flatMap((own) =>
    TYPES[own.path] ? track(TYPES[own.path], boneOf(own.node), keysOf(own)) : [],
  );
const copyOf = (name) => storedAnimation(tracksOf(name), { length: clipNamed(name).duration });

const lowered = track('position_3d', 'Armature/Skeleton3D:root', [[0, 0, -0.25, 0]]);
const sunk = storedAnimation([...tracksOf('Walk'), lowered], { loop_mode: 1 });

const root = machine({ act: animation('more/Act') }, []);
const withLibrary = (own) => treeNodes(root, {}, { 'libraries/more': own });
const game = (files) => ({ 'project.godot': '', 'hero.glb': HERO, ...files });
const embedded = (stored) => game({ 'hero.tscn': sceneFile(withLibrary(library({ Act: stored }))) });

async function motionIn(files, path) {
  const { character } = await (await judgeProject(files)).open(path);
  return new Motion(character.model, character.model.clips[0]);
}
const pathOf = (motion, name) => motion.path(motion.model.rig.names.indexOf(name));

/** The furthest that a joint ever is from where the model's own clip has it. */
function missOf(motion, name) {
  const own = new Motion(model, clipNamed(name));
  expect(motion.frames).toBe(own.frames);
  const misses = joints.flatMap((joint) =>
    [...pathOf(motion, names[joint])].map((value, at) => value - own.path(joint)[at]),
  );
  return misses.reduce((most, miss) => Math.max(most, Math.abs(miss)), 0);
}

describe('a stored animation', () => {
  const shelf = library({ Act: copyOf('Wave') });
  const beside = (name, content) =>
    game({ 'hero.tscn': sceneFile(withLibrary(new External(`res://${name}`))), [name]: content });
  it.each([
    ['hero.tscn', embedded(copyOf('Wave'))],
    ['more.tres', beside('more.tres', resourceFile(shelf))],
    ['more.res', beside('more.res', binaryFile(shelf))],
    ['more.res', beside('more.res', binaryFile(shelf, { isCompressed: true, isDouble: true }))],
    ['hero.scn', game({ 'hero.scn': binaryFile(packedScene(withLibrary(shelf)), { isCompressed: true }) })],
  ])('in %s plays on the model as the clip that it was made from', async (path, files) => {
    expect(missOf(await motionIn(files, path), 'Wave')).toBeLessThan(1e-5);
    expect((await judgeProject(files)).sets).toMatchObject([
      { character: 'hero.glb', states: [{ verdict: 'pass', members: [{ clip: 'Act', file: path }] }] },
    ]);
  });

  it('has its faults found, on the mesh, in the file that stores it', async () => {
    const report = await (await judgeProject(embedded(sunk))).check('hero.tscn');
    expect(report).toMatchObject({ path: 'hero.tscn', verdict: 'fail', format: 'godot' });
    expect(report.clips[0].findings.map(({ rule }) => rule)).toContain('ground-penetration');
  });

  it('of Godot 3 is keyed against the rest pose', async () => {
    const motion = new Motion(model, clipNamed('Wave'));
    const matrixOf = (values, at) =>
      new Matrix4().compose(
        new Vector3().fromArray(values, at),
        new Quaternion().fromArray(values, at + 3),
        new Vector3(1, 1, 1),
      );
    const tracks = joints.map((joint) => {
      const keys = [...motion.timeline.times].map((time, frame) => {
        const [shift, turn] = [
          ['translation', 3, 0],
          ['rotation', 4, 3],
        ].map(
          ([path, size, at]) =>
            motion.channel(joint, path)?.values.subarray(frame * size, (frame + 1) * size) ??
            rest.subarray(joint * 10 + at, joint * 10 + at + size),
        );
        const parts = [new Vector3(), new Quaternion(), new Vector3()];
        matrixOf(rest, joint * 10)
          .invert()
          .multiply(matrixOf([...shift, ...turn], 0))
          .decompose(...parts);
        return [time, ...parts.flatMap((part) => part.toArray())];
      });
      return track('transform', boneOf(joint), keys);
    });
    const scene = treeScene(
      machine({ act: animation('Act') }, []),
      {},
      { 'anims/Act': new External('res://act.anim') },
    );
    const files = game({
      'hero.tscn': scene.replace('format=3', 'format=2'),
      'act.anim': binaryFile(storedAnimation(tracks, { length: 2 }), { major: 3 }),
    });
    expect(missOf(await motionIn(files, 'act.anim'), 'Wave')).toBeLessThan(1e-5);
  });

  const properties = Object.fromEntries(
    joints.flatMap((joint, at) => {
      const [x, y, z, ...turn] = rest.subarray(joint * 10, joint * 10 + 7);
      const rows = new Matrix4().makeRotationFromQuaternion(new Quaternion(...turn)).transpose().elements;
      const basis = [0, 4, 8].flatMap((row) => rows.slice(row, row + 3));
      const own = {
        name: names[joint],
        parent: joints.indexOf(parents[joint]),
        rest: typed('Transform3D', ...basis, x, y, z),
      };
      return Object.entries(own).map(([key, value]) => [`bones/${at}/${key}`, value]);
    }),
  );
  const sceneOf = (own, skin = []) =>
    sceneFile([
      { name: 'Npc', type: 'Node3D' },
      { name: 'Armature', type: 'Node3D', parent: '.' },
      { name: 'Skeleton3D', type: 'Skeleton3D', parent: 'Armature', properties },
      ...skin.map((mesh) => ({
        name: 'Body',
        type: 'MeshInstance3D',
        parent: 'Armature/Skeleton3D',
        properties: mesh,
      })),
      { name: 'Player', type: 'AnimationPlayer', parent: '.', properties: { libraries: { '': own } } },
    ]);

  describe('with a mesh in the scene', () => {
    const corners = [0, 0, 0, 0, 2, 0, 1, 0, 0];
    const bytes = (...arrays) => Buffer.concat(arrays.map(({ buffer }) => Buffer.from(buffer)));
    const base64 = (...arrays) => typed('PackedByteArray', `"${bytes(...arrays).toString('base64')}"`);
    const skinData = Uint16Array.from([0, 1, 1].flatMap((slot) => [slot, 0, 0, 0, 65535, 0, 0, 0]));
    const partsWith = async (fields) => {
      const surface = {
        aabb: typed('AABB', 0, 0, 0, 1, 2, 0),
        format: 2 ** 35,
        primitive: 3,
        vertex_count: 3,
        index_count: 3,
        index_data: typed('PackedByteArray', 0, 0, 1, 0, 2, 0),
        vertex_data: base64(Float32Array.from(corners), new Uint32Array(6)),
        skin_data: base64(skinData),
        ...fields,
      };
      const pose = typed('Transform3D', 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, -1, 0);
      const skin = new Resource('Skin', {
        ...{ 'bind/0/name': 'head', 'bind/0/pose': pose },
        ...{ 'bind/1/bone': joints.indexOf(names.indexOf('pelvis')), 'bind/1/pose': pose },
      });
      const scene = sceneOf(shelf, [{ mesh: new Resource('ArrayMesh', { _surfaces: [surface] }), skin }]);
      const { model: own } = await (await judgeProject({ 'npc.tscn': scene })).open('npc.tscn');
      return own.parts.map(({ positions, skinning }) => ({
        positions: [...positions],
        bones: [0, 1, 2].map((at) => own.rig.names[skinning.skin.nodes[skinning.slots[at * skinning.width]]]),
      }));
    };
    const expected = [{ positions: corners, bones: ['head', 'pelvis', 'pelvis'] }];

    it.each([
      ['apart', {}],
      ['interleaved', { format: 0, vertex_data: base64(Float32Array.of(0, 0, 0, 9, 0, 2, 0, 9, 1, 0, 0, 9)) }],
      [
        'as shares of the box',
        { format: 2 ** 35 + 2 ** 29, vertex_data: base64(Uint16Array.of(0, 0, 0, 9, 0, 65535, 0, 9, 65535, 0, 0, 9)) },
      ],
    ])('reads positions that are stored %s', async (_, fields) => {
      expect(await partsWith(fields)).toEqual(expected);
    });

    it.each([
      { vertex_count: 2 ** 40 },
      { vertex_data: typed('PackedByteArray', '"#"') },
      { aabb: typed('AABB', 5, 5, 5, 1, 1, 1) },
      { index_data: typed('PackedByteArray', 0, 0, 1, 0, 3, 0) },
      { skin_data: base64(skinData.with(0, 2)) },
    ])('leaves out one that is damaged (%#)', async (fields) => {
      expect(await partsWith(fields)).toEqual([]);
    });
  });

  it('plays on a skeleton that the scene holds itself', async () => {
    expect(missOf(await motionIn({ 'npc.tscn': sceneOf(shelf) }, 'npc.tscn'), 'Wave')).toBeLessThan(1e-5);
    // Its height over a floor that nothing shows only warns.
    const { clips } = await (await judgeProject({ 'npc.tscn': sceneOf(library({ Walk: sunk })) })).check('npc.tscn');
    expect(clips[0].findings[0]).toMatchObject({ severity: 'warning', waived: { id: 'estimated' } });
  });

  it('for a model with a bone map is in the profile’s axes, and in heights of the hips', async () => {
    const bones = { Hips: 'pelvis', LeftUpperLeg: 'thigh_l', LeftLowerLeg: 'calf_l' };
    const map = new Resource('BoneMap', {
      profile: new Resource('SkeletonProfileHumanoid'),
      ...Object.fromEntries(Object.entries(bones).map(([name, own]) => [`bone_map/${name}`, own])),
    });
    // The profile's thigh is turned half round z. A further quarter turn about the world's -x swings the leg ahead.
    const ahead = new Quaternion()
      .setFromAxisAngle(new Vector3(-1, 0, 0), Math.PI / 2)
      .multiply(new Quaternion(0, 0, 1, 0));
    const kick = storedAnimation([
      track('position_3d', '%GeneralSkeleton:Hips', [[0, 0, 0.5, 0]]),
      track('rotation_3d', '%GeneralSkeleton:LeftUpperLeg', [[0, ...ahead.toArray()]]),
    ]);
    const nodes = { 'PATH:Armature/Skeleton3D': { 'retarget/bone_map': new Literal('Resource("res://map.tres")') } };
    const settings = { 'map.tres': resourceFile(map), 'hero.glb.import': importFile({}, { _subresources: { nodes } }) };
    const motion = await motionIn({ ...embedded(kick), ...settings }, 'hero.tscn');
    const [hips, thigh, knee] = Object.values(bones).map((name) => new Vector3().fromArray(pathOf(motion, name)));
    expect(hips.y).toBeCloseTo(rest[names.indexOf('pelvis') * 10 + 1] / 2);
    expect(knee.sub(thigh).normalize().z).toBeGreaterThan(0.99);
  });

  it('that the importer saves is the model’s own clip, whether or not the file is there', async () => {
    const saved = { 'save_to_file/enabled': true, 'save_to_file/path': 'res://wave.res' };
    const files = { ...embedded(new External('res://wave.res')), 'hero.glb.import': importFile({ Wave: saved }) };
    expect((await judgeProject(files)).sets[0].states[0].members).toMatchObject([{ clip: 'Wave', file: 'hero.glb' }]);
  });

  it('fails the set if its file is gone', async () => {
    expect((await judgeProject(embedded(new External('res://gone.res')))).sets[0].verdict).toBe('fail');
  });

  it('that moves nothing in 3D is left out, with its state', async () => {
    const fade = storedAnimation([valueTrack('../Hud:position', [[0, typed('Vector2', 0, 1)]])]);
    const both = machine({ idle: animation('Idle'), act: animation('more/Act') }, [['idle', 'act']]);
    const scene = (own) => treeScene(own, {}, { 'libraries/more': library({ Act: fade }) });
    const { sets, stores, unread } = await readProject(game({ 'hero.tscn': scene(both), 'hud.tscn': scene(root) }));
    expect({ sets, stores, unread }).toMatchObject({ sets: [{ states: [{ name: 'idle' }] }], stores: [], unread: [] });
  });

  it('that is compressed is unknown', async () => {
    const stored = storedAnimation([{ type: 'rotation_3d', path: nodePath(boneOf(joints[0])), compressed_track: 0 }], {
      _compression: {},
    });
    expect(byState((await judgeProject(embedded(stored))).sets[0], 'unknown')).toEqual({
      act: 'its tracks are compressed',
    });
  });
});

describe('a track of a scene’s node', () => {
  const door = (tracks, properties) => [
    { name: 'Door', type: 'Node3D' },
    { name: 'Leaf', type: 'MeshInstance3D', parent: '.' },
    {
      name: 'Player',
      type: 'AnimationPlayer',
      parent: '.',
      properties: { libraries: { '': library({ Open: storedAnimation(tracks, properties) }) } },
    },
  ];
  const xsOf = async (...parts) => {
    const path = pathOf(await motionIn({ 'door.tscn': sceneFile(door(...parts)) }, 'door.tscn'), 'Leaf');
    return (frame) => path[frame * 3];
  };
  const along = (keys, rest) =>
    track(
      'position_3d',
      'Leaf',
      keys.map(([time, x]) => [time, x, 0, 0]),
      rest,
    );

  it('leads from its last key round to its first in a loop, unless it is clamped', async () => {
    const keys = [
      [0, 0],
      [0.6, 6],
    ];
    expect((await xsOf([along(keys)], { loop_mode: 1 }))(24)).toBeCloseTo(3);
    expect((await xsOf([along(keys, { loop_wrap: false })], { loop_mode: 1 }))(24)).toBeCloseTo(6);
    expect((await xsOf([along(keys, { interp: 0 })]))(17)).toBe(0);
  });

  it('is eased by a power', async () => {
    const eased = (power) => [
      valueTrack('Leaf:position', [
        [0, typed('Vector3', 0, 0, 0), power],
        [1, typed('Vector3', 1, 0, 0)],
      ]),
    ];
    const xs = await Promise.all([2, 0.5, -2].map(async (power) => (await xsOf(eased(power)))(6)));
    expect(xs).toEqual([0.2 ** 2, 1 - 0.8 ** 2, 0.4 ** 2 / 2].map((x) => expect.closeTo(x)));
  });

  it('follows a parabola through cubic keys at any times, and a Bézier curve through its handles', async () => {
    await fc.assert(
      fc.asyncProperty(fc.integer({ min: 1, max: 14 }), fc.integer({ min: 16, max: 29 }), async (a, b) => {
        const keys = [0, a, b, 30].map((frame) => [frame / 30, (frame / 30) ** 2]);
        expect((await xsOf([along(keys, { interp: 2 })]))(15)).toBeCloseTo(0.25, 4);
      }),
      { ...SEEDED, numRuns: 10 },
    );
    const keys = { times: packed(0, 1), points: packed(0, 0, 0, 1 / 3, 0, 1, -1 / 3, 0, 0, 0) };
    const x = await xsOf([{ type: 'bezier', path: nodePath('Leaf:position:x'), keys }]);
    expect(x(6)).toBeCloseTo(3 * 0.2 ** 2 - 2 * 0.2 ** 3, 4);
  });

  it('is judged as a prop, also beside a character in the same file', async () => {
    const [, ...parts] = door([
      along([
        [0, 0],
        [1, 1],
      ]),
    ]);
    const scene = sceneFile([...withLibrary(library({ Act: copyOf('Wave') })), ...parts]);
    const { clips } = await (await judgeProject(game({ 'hero.tscn': scene }))).check('hero.tscn');
    expect(clips).toMatchObject([
      { name: 'Act', verdict: 'pass' },
      { name: 'Open', verdict: 'pass' },
    ]);
  });
});

describe('a binary file', () => {
  const graph = (options) => binaryFile(machine({ idle: animation('Idle') }, []), options);
  const using = (bytes, reference = new External('res://tree.res')) =>
    game({ 'hero.tscn': treeScene(reference), 'tree.res': bytes });

  it('is found by its uid', async () => {
    // 1 × 34² + 25 × 34 + 2.
    const { sets } = await readProject(using(graph({ uid: 2008n }), new External('res://old.res', 'uid://b0c')));
    expect(sets).toMatchObject([{ states: [{ name: 'idle' }] }]);
  });

  it('of a later format is unknown, and one that is damaged stops the run only if it is needed', async () => {
    const later = Buffer.from(graph()).fill(99, 20, 21);
    expect((await readProject(using(later))).unread).toMatchObject([{ message: expect.stringContaining('not known') }]);
    const cut = graph().subarray(0, 150);
    await expect(readProject(using(cut))).rejects.toMatchObject({
      code: 'PROJECT_INVALID',
      message: expect.stringContaining('tree.res'),
    });
    expect((await readProject({ ...using(graph()), 'spare.res': cut })).sets).toHaveLength(1);
  });

  it('may not claim more than the limit, or nest without end', async () => {
    await expect(readProject(using(graph({ isCompressed: true }).fill(255, 12, 16)))).rejects.toThrow('once unpacked');
    const deep = Array.from({ length: 100 }).reduce((inner) => [inner], []);
    await expect(readProject(using(binaryFile(new Resource('Resource', { deep }))))).rejects.toThrow('nested values');
  });

  it('gives a coded error, if any, whichever byte is changed', async () => {
    const change = fc.tuple(fc.boolean(), fc.nat(), fc.nat(255));
    await fc.assert(
      fc.asyncProperty(change, async ([isCompressed, at, byte]) => {
        const bytes = graph({ isCompressed });
        bytes[at % bytes.length] = byte;
        const code = await readProject(using(bytes)).then(
          () => 'PROJECT_INVALID',
          (error) => error.code,
        );
        expect(code).toBe('PROJECT_INVALID');
      }),
      SEEDED,
    );
  });
});
