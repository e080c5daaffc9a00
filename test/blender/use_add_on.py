"""Installs the add-on, presses its button and clicks a finding. Writes what it saw to seen.json."""

import importlib
import json
import sys
import time
from pathlib import Path
from typing import Any

import bpy

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent))
import scene  # noqa: E402

bpy.ops.preferences.addon_install(filepath=str(Path("motionqc-blender.zip").resolve()))
bpy.ops.preferences.addon_enable(module="motionqc")
session, markers, go_to, findings = (
    importlib.import_module(f"motionqc.{name}") for name in ("session", "markers", "go_to", "findings")
)
context = bpy.context
rig = scene.build("hero.glb")
bpy.ops.wm.save_as_mainfile(filepath=str(Path("Héros & co.blend").resolve()))
# Not saved, and checked all the same.
bpy.data.actions["Walk"].name = "Walk (new)"
context.scene.motionqc_keep_as = "//out/hero.glb"


def snapshot() -> Any:
    return [
        [bpy.data.filepath, context.mode, context.object.name, context.scene.frame_current],
        [len(context.scene.timeline_markers), len(bpy.data.collections), len(rig.animation_data.nla_tracks)],
        [rig.animation_data.action.name, [[own.name, own.users] for own in bpy.data.actions]],
        [[own.name, own.select_get()] for own in bpy.data.objects],
        [[*key.co] for own in bpy.data.actions for curve in scene.curves_of(own) for key in curve.keyframe_points],
    ]


def press() -> Any:
    bpy.ops.motionqc.check()
    status = session.state.status
    # Timers do not run without a window.
    while session.poll():
        time.sleep(0.05)
    return {"status": status, **vars(session.state.result), "findings": [vars(own) for own in session.findings()]}


def place() -> Any:
    return {
        "action": rig.animation_data.action.name,
        "frame": context.scene.frame_current,
        "bones": [own.name for own in context.selected_pose_bones],
        "active": context.active_pose_bone.name,
    }


before = snapshot()
seen = {"checked": press(), "isUnchanged": snapshot() == before, "markedBefore": len(markers.marked(context))}
context.window_manager.motionqc_row = 0
seen["place"] = place()
arm = rig.pose.bones["upperarm_l"]
stray = arm.matrix.to_quaternion()
context.scene.frame_set(111)
seen["armTurn"] = stray.rotation_difference(arm.matrix.to_quaternion()).angle
seen["marked"] = [own.frame for own in markers.marked(context)]
seen["keepsWave"] = bpy.data.actions["Wave"].users > 0

scene.add_control(rig)
elbow = findings.Finding("error", "", "", clip="Reach", joint="upperarm_r", frame=25)
seen["note"] = go_to.go_to(context, session.character(context), elbow)
seen["control"] = place()

context.scene.motionqc_keep_as = "//notes.txt"
seen["wrongPath"] = press()
context.scene.motionqc_keep_as = ""
bpy.ops.motionqc.check()
folder = session.state.job.folder
bpy.ops.motionqc.clear()
seen["isCleared"] = not (folder.exists() or session.state.status or session.poll())
context.preferences.addons["motionqc"].preferences.motionqc = "/nowhere/motionqc"
seen["noCommand"] = press()
bpy.ops.preferences.addon_disable(module="motionqc")
seen["isRemoved"] = not hasattr(context.scene, "motionqc_keep_as")
Path("seen.json").write_text(json.dumps(seen))
