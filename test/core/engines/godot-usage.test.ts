import { expect, it } from 'vitest';
import { External } from '../../../fixtures/engines/godot.js';
import { binaryFile, packedScene } from '../../../fixtures/engines/godot-binary.js';
import { HERO, readProject } from '../../support/engines.js';

const scene = (line: string): string => `[gd_scene format=3]\n${line}\n[node name="Level" type="Node3D"]\n`;
const orc = { name: 'Orc', instance: new External('res://art/units/orc.glb') };
const GAME = {
  'project.godot': '',
  'level.tscn': scene(''),
  'art/units/orc.glb': HERO,
  'art/units/orc.glb.import': '[remap]\nuid="uid://orc"\n[deps]\nsource_file="res://art/units/orc.glb"\n',
};

it.each([
  ['a scene, by path', 'a.tscn', scene('[ext_resource type="PackedScene" path="res://art/units/orc.glb" id="1"]')],
  ['a scene, by uid', 'a.tscn', scene('[ext_resource uid="uid://orc" path="res://moved.glb" id="1"]')],
  ['a scene, by a relative path', 'art/a.tscn', scene('[ext_resource path="units/orc.glb" id="1"]')],
  ['a property that names its folder', 'a.tres', '[gd_resource format=3]\n[resource]\nunits = "res://art/units/"\n'],
  ['a script, by uid', 'a.gd', 'const ORC = preload("uid://orc")'],
  ['a script, by name', 'a.gd', "spawn('Orc')"],
  ['a script that fills in its path', 'a.gd', 'load("res://art/units/%s.glb" % kind)'],
  ['a script that joins its path', 'a.cs', 'GD.Load($"res://art/{kind}.glb");'],
  ['a table', 'units.json', '{ "model": "orc.glb" }'],
  ['a compressed scene', 'a.scn', binaryFile(packedScene([orc]), { isCompressed: true })],
  ['a scene of a later format, for all that can be told', 'a.scn', binaryFile(packedScene([])).fill(99, 20, 21)],
])('a model is used by %s', async (_, name, text) => {
  expect((await readProject({ ...GAME, [name]: text })).unused).toEqual([]);
});

it('a model is unused if only its neighbours and its import file are named', async () => {
  const script = 'load("res://art/units/elf.glb")\nprint("an orc")\nDirAccess.open("res://")';
  expect((await readProject({ ...GAME, 'a.gd': script })).unused).toEqual([expect.stringMatching(/orc\.glb$/)]);
});
