"""Imports FBX files, and writes where Blender puts each node: blender -b -P THIS -- JOBS.json PLACES.json"""

import json
import sys

import bpy
from mathutils import Vector


def in_gltf_axes(point: Vector) -> list[float]:
    return [point.x, point.z, -point.y]


def places() -> dict[str, list[float]]:
    """World positions by name, in metres. A bone comes before an object of its name."""
    found = {own.name: in_gltf_axes(own.matrix_world.translation) for own in bpy.data.objects}
    for own in bpy.data.objects:
        for bone in own.pose.bones if own.pose else []:
            found[bone.name] = in_gltf_axes(own.matrix_world @ bone.head)
    return found


def play(path: str, take: str, seconds: list[float]) -> list[dict[str, list[float]]]:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    # With custom properties, 3.4 refuses two files of the corpus as they come.
    bpy.ops.import_scene.fbx(filepath=path, anim_offset=0, use_custom_props=False)
    # The importer makes an action for each object and take, named OBJECT|TAKE[|LAYER] and cut to 63 bytes.
    for own in bpy.data.objects:
        if own.animation_data:
            start = f"{own.name}|{take}|"[:60]
            actions = (action for action in bpy.data.actions if f"{action.name}|".startswith(start))
            own.animation_data.action = next(actions, None)
    scene = bpy.context.scene
    poses = []
    for second in seconds:
        # It places keys by the rate rounded to a whole number.
        frame = second * scene.render.fps
        scene.frame_set(int(frame // 1), subframe=frame % 1)
        poses.append(places())
    return poses


def main() -> None:
    jobs_path, out_path = sys.argv[sys.argv.index("--") + 1 :]
    with open(jobs_path, encoding="utf-8") as file:
        jobs = json.load(file)
    results: list[object] = []
    for job in jobs:
        try:
            results.append(play(job["path"], job["take"], [job["start"] + second for second in job["seconds"]]))
        except RuntimeError as error:
            results.append(str(error).strip().splitlines()[0])
    with open(out_path, "w", encoding="utf-8") as file:
        json.dump(results, file)


main()
