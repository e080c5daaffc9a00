import { execute, QUICK, scratch } from './helpers.js';

/** A Godot scene that instances a model, and whose machine fades between the first of these clips and each other one. */
export function sceneOf(model: string, clips: string[], more = ''): string {
  const edges = clips.slice(1).flatMap((clip) => [`"${clips[0]}", "${clip}"`, `"${clip}", "${clips[0]}"`]);
  return `[gd_scene format=3]
[ext_resource type="PackedScene" path="res://${model}" id="1"]
${clips.map((clip) => `[sub_resource type="AnimationNodeAnimation" id="${clip}"]\nanimation = &"${clip}"`).join('\n')}
[sub_resource type="AnimationNodeStateMachineTransition" id="t"]
xfade_time = 0.5
[sub_resource type="AnimationNodeStateMachine" id="m"]
${clips.map((clip) => `states/${clip}/node = SubResource("${clip}")`).join('\n')}
transitions = [${[`"Start", "${clips[0]}"`, ...edges].map((edge) => `${edge}, SubResource("t")`).join(', ')}]
[node name="Player" type="CharacterBody3D"]
[node name="Hero" parent="." instance=ExtResource("1")]
[node name="AnimationTree" type="AnimationTree" parent="."]
tree_root = SubResource("m")
anim_player = NodePath("../Hero/AnimationPlayer")
${more}`;
}

export async function commitAll(folder) {
  folder.write('.gitignore', 'motionqc-report\n');
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'a']])
    await execute('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], folder.path());
}

/** A Godot project of these files. `check` runs the command on it, and gives the report too. */
export function godotGame(files) {
  const folder = scratch({ 'project.godot': 'config_version=5\n', ...files });
  return {
    ...folder,
    async check(...args) {
      const result = await folder.run(['check', '--project', '.', '--jobs', '1', ...QUICK, ...args]);
      return { ...result, report: result.code < 2 ? folder.json() : undefined };
    },
    commit: () => commitAll(folder),
  };
}
