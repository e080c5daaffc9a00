"""Which of a scene's objects are the character."""

import bpy
from bpy.types import LayerCollection, Object, ViewLayer


def armature_of(obj: Object | None) -> Object | None:
    """The armature that deforms an object or that it hangs from; or the object, if it is one."""
    if obj is None or obj.type == "ARMATURE":
        return obj
    deformers = [own.object for own in obj.modifiers if own.type == "ARMATURE" and own.object]
    return deformers[0] if deformers else armature_of(obj.parent)


def _rendered(layer: LayerCollection) -> set[Object]:
    if layer.exclude or layer.collection.hide_render:
        return set()
    return {own for own in layer.collection.objects if not own.hide_render}.union(*map(_rendered, layer.children))


def _ancestors(obj: Object) -> list[Object]:
    return [obj.parent, *_ancestors(obj.parent)] if obj.parent else []


def _armatures_of(objects: set[Object]) -> set[Object]:
    return {armature_of(own) for own in objects if own.type == "MESH"} - {None}


def objects_of(view_layer: ViewLayer, active: Object | None = None) -> list[Object]:
    """
    Armatures first, with the meshes and empties that they move, and their parents. What does not render is left out,
    as are a floor, a metarig and bones' custom shapes. If `active` is part of a character, it is that one alone. A
    scene with no armature is taken whole.
    """
    shapes = {bone.custom_shape for own in bpy.data.objects if own.pose for bone in own.pose.bones}
    shown = _rendered(view_layer.layer_collection) - shapes
    if not _armatures_of(shown):
        # A file that is never rendered may have its character switched off for that.
        shown |= {own for own in view_layer.objects if own.visible_get(view_layer=view_layer)} - shapes
    parts = {own for own in shown if own.type in ("MESH", "EMPTY")}
    armatures = _armatures_of(parts)
    armatures = armatures or {own for own in view_layer.objects if own.type == "ARMATURE"}
    if armature_of(active) in armatures:
        armatures = {armature_of(active)}
    chosen = {own for own in parts if not armatures or armature_of(own) in armatures} | armatures
    whole = chosen.union(*map(_ancestors, chosen))
    return sorted(whole, key=lambda own: (own.type != "ARMATURE", own.name))
