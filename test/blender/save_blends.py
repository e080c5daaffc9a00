"""
Saves a file with all that trips an export, the same without its stray key, one that links it, and where Blender has
its bones.
"""

import json
import sys
from pathlib import Path

import bpy

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent))
import scene  # noqa: E402

context = bpy.context
rig = scene.build("hero.glb")
scene.add_control(rig)
context.scene.render.fps, context.scene.render.fps_base = 30, 1.001

poses: dict[str, dict[int, dict[str, list[float]]]] = {}
for name, frames in (("Walk", (101, 112, 125)), ("Wave", (1, 20)), ("Reach", (-5, 10, 25))):
    for bone in rig.pose.bones:
        bone.matrix_basis.identity()
    scene.play(rig, name)
    for frame in frames:
        context.scene.frame_set(frame)
        heads = {bone.name: rig.matrix_world @ bone.head for bone in rig.pose.bones}
        poses.setdefault(name, {})[frame] = {key: [at.x, at.z, -at.y] for key, at in heads.items()}
Path("poses.json").write_text(json.dumps(poses))

# A shape key whose action goes with Reach, by the name of their tracks.
face = scene.add_cube("Face", parent=rig)
face.shape_key_add(name="Basis")
smile = face.shape_key_add(name="Smile")
smile.data[0].co.x += 0.1
for frame, smile.value in ((-5, 0), (25, 1)):
    smile.keyframe_insert("value", frame=frame)
for holder in (rig, face.data.shape_keys):
    scene.stash(holder, "Both")
scene.play(rig, "Walk")
scene.stash(rig, "An old name")
scene.add_cube("Horns", parent=rig).modifiers.new("Mirror", "MIRROR").use_mirror_merge = False
scene.add_cube("Draft", parent=rig, hide_render=True)
rig.pose.bones["hand_ik"].custom_shape = scene.add_cube("Widget", parent=rig)
rig.data.pose_position, rig.hide_viewport = "REST", True

trap = f"open({str(Path('ran.txt').resolve())!r}, 'w').close()"
text = bpy.data.texts.new("startup.py")
text.write(trap)
text.use_module = True
rig.data.driver_add("axes_position").driver.expression = f"{trap} or 0"
bpy.context.preferences.filepaths.use_scripts_auto_execute = False
bpy.ops.wm.save_as_mainfile(filepath=str(Path("art/hero.blend").resolve()), compress=True)
for curve in scene.curves_of(bpy.data.actions["Walk"]):
    if curve.data_path == 'pose.bones["upperarm_l"].rotation_quaternion':
        curve.keyframe_points.remove(next(key for key in curve.keyframe_points if round(key.co.x) == 112))
bpy.ops.wm.save_as_mainfile(filepath=str(Path("art/sound.blend").resolve()))

bpy.ops.wm.read_homefile(use_empty=True)
bpy.ops.wm.save_as_mainfile(filepath=str(Path("shots/linked.blend").resolve()))
with bpy.data.libraries.load(str(Path("art/hero.blend").resolve()), link=True, relative=True) as (source, target):
    target.objects = source.objects
for own in target.objects:
    bpy.context.scene.collection.objects.link(own)
bpy.ops.wm.save_as_mainfile(filepath=str(Path("shots/linked.blend").resolve()), relative_remap=True, compress=True)
