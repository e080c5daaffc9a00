"""Makes an animator's scene of the sample character's GLB, which has the clips Walk and Wave."""

import math
from typing import Any

import bpy
import numpy
from mathutils import Quaternion

HAS_SLOTS = bpy.app.version >= (4, 4, 0)


def curves_of(action: Any) -> Any:
    return action.layers[0].strips[0].channelbags[0].fcurves if HAS_SLOTS else action.fcurves


def play(obj: Any, name: str) -> None:
    obj.animation_data.action = bpy.data.actions[name]
    if HAS_SLOTS:
        obj.animation_data.action_slot = bpy.data.actions[name].slots[0]


def move_to(action: Any, first: int) -> None:
    shift = first - action.frame_range[0]
    for curve in curves_of(action):
        for key in curve.keyframe_points:
            for point in (key.co, key.handle_left, key.handle_right):
                point.x += shift


def add_cube(name: str, **values: Any) -> Any:
    bpy.ops.mesh.primitive_cube_add(size=0.1)
    cube = bpy.context.object
    cube.name = name
    for key, value in values.items():
        setattr(cube, key, value)
    return cube


def build(glb: str) -> Any:
    """Walk lies on frames 101 to 131, with a stray key on upperarm_l at 112. Wave starts at 1, and is playing."""
    for own in list(bpy.data.objects):
        bpy.data.objects.remove(own)
    bpy.context.scene.render.fps = 30
    # Debian's Blender 3.4 imports with a name that Debian's NumPy has dropped.
    vars(numpy).setdefault("bool", bool)
    bpy.ops.import_scene.gltf(filepath=glb)
    rig = next(own for own in bpy.data.objects if own.pose)
    for track in list(rig.animation_data.nla_tracks):
        rig.animation_data.nla_tracks.remove(track)
    for action in bpy.data.actions:
        action.name = "Walk" if "Walk" in action.name else "Wave"
        action.use_fake_user = action.name == "Walk"
        move_to(action, 101 if action.name == "Walk" else 1)
    play(rig, "Walk")
    bpy.context.scene.frame_set(112)
    arm = rig.pose.bones["upperarm_l"]
    arm.rotation_quaternion @= Quaternion((1, 0, 0), math.radians(120))
    arm.keyframe_insert("rotation_quaternion")
    play(rig, "Wave")
    bpy.context.scene.frame_end = 140
    bpy.context.scene.frame_set(5)
    add_cube("Floor", location=(0, 0, -0.5), scale=(20, 20, 1))
    return rig


def add_control(rig: Any) -> None:
    """Adds the action Reach, on frames -5 to 25, which keys only an IK target for the right arm."""
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    bone, hand = rig.data.edit_bones.new("hand_ik"), rig.data.edit_bones["hand_r"]
    bone.head, bone.tail, bone.use_deform = hand.head, hand.tail, False
    bpy.ops.object.mode_set(mode="OBJECT")
    ik = rig.pose.bones["lowerarm_r"].constraints.new("IK")
    ik.target, ik.subtarget, ik.chain_count = rig, "hand_ik", 2
    bpy.data.actions["Wave"].use_fake_user = True
    rig.animation_data.action = None
    for frame, place in ((-5, (0, -0.1, 0.1)), (25, (0.2, -0.3, 0.1))):
        rig.pose.bones["hand_ik"].location = place
        rig.pose.bones["hand_ik"].keyframe_insert("location", frame=frame)
    rig.animation_data.action.name = "Reach"


def stash(holder: Any, track: str) -> None:
    data = holder.animation_data
    own = data.nla_tracks.new()
    own.name = track
    own.strips.new(track, 300, data.action)
    data.action = None
