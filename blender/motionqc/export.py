"""Exports the character of a .blend as a GLB. It changes the open scene freely, so it runs in a Blender of its own."""

from collections.abc import Iterator
from pathlib import Path

import bpy
from bpy.types import Object

from .actions import Use, clips_of, holders_among
from .character import objects_of
from .glb import start_at_zero
from .problem import Problem

# Each version of the exporter is given those that it knows.
SETTINGS = {
    "export_format": "GLB",
    "export_yup": True,
    "use_active_collection": True,
    "use_active_scene": True,
    "export_cameras": False,
    "export_lights": False,
    "export_extras": False,
    "export_apply": False,
    "export_skins": True,
    "export_all_influences": False,
    "export_def_bones": False,
    "export_rest_position_armature": True,
    "export_morph": True,
    "export_morph_normal": True,
    "export_animations": True,
    "export_animation_mode": "ACTIONS",
    "export_nla_strips": True,
    "export_merge_animation": "NLA_TRACK",
    "export_anim_single_armature": False,
    "export_force_sampling": True,
    "export_frame_step": 1,
    "export_frame_range": False,
    "export_negative_frame": "SLIDE",
    "export_anim_slide_to_zero": False,
    "export_reset_pose_bones": True,
    "export_morph_reset_sk_data": True,
    # It would drop a held key, and the bone would keep the pose of whichever clip played before.
    "export_optimize_animation_size": False,
}


def open_blend(path: Path) -> Iterator[Problem]:
    try:
        bpy.ops.wm.open_mainfile(filepath=str(path), load_ui=False, use_scripts=False)
    except RuntimeError as error:
        cause = f"Blender {bpy.app.version_string} could not open it: {str(error).strip()}"
        raise Problem("BLEND_INVALID", cause, "Use a Blender as new as the one that saved it.") from error
    saved, running = bpy.data.version[:2], bpy.app.version[:2]
    if saved > running:
        cause = "It was saved by Blender {}.{}, and {}.{} may misread it.".format(*saved, *running)
        remedy = "Set MOTIONQC_BLENDER to a Blender that is as new."
        if saved[0] > running[0]:
            raise Problem("BLEND_INVALID", cause, remedy)
        yield Problem("BLEND_NEWER", cause, remedy)


def confine(root: Path) -> Iterator[Problem]:
    """A model reads only what is under its project's folder."""

    def is_outside(block: bpy.types.ID) -> bool:
        path = Path(bpy.path.abspath(block.filepath, library=block.library))
        return bool(block.filepath) and not block.packed_file and not path.resolve().is_relative_to(root.resolve())

    remedy = "Move it under the project folder, or widen the folder with --root."
    for library in bpy.data.libraries:
        if is_outside(library) and Path(bpy.path.abspath(library.filepath)).exists():
            cause = f"The file links {library.filepath}, which is outside its project folder."
            raise Problem("RESOURCE_REFUSED", cause, remedy)
    for image in [own for own in bpy.data.images if is_outside(own)]:
        yield Problem("TEXTURE_MISSING", f"The texture {image.filepath} is outside the project folder.", remedy)
        bpy.data.images.remove(image)


def require_libraries() -> None:
    """Blender puts an empty stand-in for what it cannot link, and that would pass."""
    for block in (*bpy.data.objects, *bpy.data.collections, *bpy.data.armatures, *bpy.data.meshes, *bpy.data.actions):
        # Before Blender 3.6, only a whole library can be seen to be missing.
        if block.library and getattr(block, "is_missing", not Path(bpy.path.abspath(block.library.filepath)).exists()):
            cause = f'The file links "{block.name}" from {block.library.filepath}, and it is not there.'
            raise Problem("RESOURCE_MISSING", cause, "Keep the file together with those that it links.")


def warn_of_scripts(objects: list[Object]) -> Iterator[Problem]:
    blocks = [*holders_among(objects), *(own.data for own in objects if own.type == "ARMATURE")]
    scripted = [
        f"{curve.data_path} of {block.name}"
        for block in blocks
        for curve in (block.animation_data.drivers if block.animation_data else [])
        if curve.driver.type == "SCRIPTED" and not curve.driver.is_simple_expression and not curve.mute
    ]
    if scripted:
        cause = f"Scripts are off, so drivers that need Python may not have run: {', '.join(scripted[:3])}."
        yield Problem("BLEND_SCRIPTS_OFF", cause, "Write them as simple expressions, or bake them.")


def isolate(objects: list[Object]) -> None:
    """Makes them the active collection, and all of them evaluated."""
    context = bpy.context
    if context.object and context.object.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    collection = bpy.data.collections.new("motionqc")
    context.scene.collection.children.link(collection)
    for own in objects:
        collection.objects.link(own)
        own.hide_viewport = False
        if own.type == "ARMATURE":
            own.data.pose_position = "POSE"
    context.view_layer.active_layer_collection = context.view_layer.layer_collection.children[collection.name]


def apply_modifiers(objects: list[Object]) -> Iterator[Problem]:
    """The exporter's own option would drop the shape keys of every mesh."""
    for own in objects:
        shaping = [each.name for each in own.modifiers if each.type != "ARMATURE" and each.show_viewport]
        if own.type != "MESH" or not shaping:
            continue
        if own.data.shape_keys:
            cause = f"{own.name} has shape keys, so its modifiers were not applied: {', '.join(shaping)}."
            yield Problem("BLEND_MODIFIERS_SKIPPED", cause, "Apply them before you add shape keys.")
            continue
        for modifier in own.modifiers:
            modifier.show_viewport &= modifier.type != "ARMATURE"
        graph = bpy.context.evaluated_depsgraph_get()
        own.data = bpy.data.meshes.new_from_object(
            own.evaluated_get(graph), preserve_all_data_layers=True, depsgraph=graph
        )
        for modifier in own.modifiers:
            modifier.show_viewport = modifier.type == "ARMATURE"


def lay_out(objects: list[Object], clips: dict[str, list[Use]]) -> None:
    """One muted NLA track for each clip and holder: the only layout that every exporter reads alike."""
    for holder in holders_among(objects):
        if data := holder.animation_data:
            data.use_tweak_mode = False
            data.action_influence, data.action_blend_type = 1, "REPLACE"
            # An empty may be a bone's target, and must play on while the armature is sampled.
            if getattr(holder, "type", None) != "EMPTY":
                data.action = None
            for track in list(data.nla_tracks):
                data.nla_tracks.remove(track)
    for name, uses in clips.items():
        for use in uses:
            track = use.holder.animation_data_create().nla_tracks.new()
            track.name, track.mute = name, True
            use.assign_to(track.strips.new(name, 0, use.action))


def write_glb(out: Path, clips: dict[str, list[Use]]) -> None:
    render = bpy.context.scene.render
    # Exporters disagree on what a fractional rate means, so they are given a whole one.
    fps, render.fps_base = round(render.fps / render.fps_base, 5), 1
    known = bpy.ops.export_scene.gltf.get_rna_type().properties
    bpy.ops.export_scene.gltf(filepath=str(out), **{key: value for key, value in SETTINGS.items() if key in known})
    starts = {name: min(use.action.frame_range[0] for use in uses) for name, uses in clips.items()}
    out.write_bytes(start_at_zero(out.read_bytes(), render.fps, fps, starts))


def export(blend: Path, out: Path, active: str = "", root: Path | None = None) -> Iterator[Problem]:
    """Yields warnings, and raises what stops it. `active` names an object of the one character to take."""
    yield from open_blend(blend)
    if root:
        yield from confine(root)
    require_libraries()
    objects = objects_of(bpy.context.view_layer, bpy.data.objects.get(active))
    if not objects:
        cause = f'The scene "{bpy.context.scene.name}" has no armature, and no mesh that renders.'
        raise Problem("BLEND_INVALID", cause, "Save the file with the character's scene open.")
    yield from warn_of_scripts(objects)
    clips = clips_of(objects)
    isolate(objects)
    yield from apply_modifiers(objects)
    lay_out(objects, clips)
    write_glb(out, clips)
