"""Shows a finding's place: its action, its frame and its bone."""

import bpy
from bpy.types import Context, Object, PoseBone

from .actions import Use, bone_of, clips_of
from .findings import Finding


def _play(use: Use) -> None:
    data = use.holder.animation_data_create()
    data.use_tweak_mode = False
    # Blender does not save an action that has no user, and nobody expects a click to cost them one.
    if data.action and data.action != use.action and data.action.users == 1:
        data.action.use_fake_user = True
    use.assign_to(data)


def _controls(bone: PoseBone) -> list[PoseBone]:
    """The bones that its constraints follow, and those of each IK chain that it is in."""
    chains = [
        own
        for child in bone.children_recursive
        for own in child.constraints
        if own.type == "IK" and (not own.chain_count or bone in child.parent_recursive[: own.chain_count - 1])
    ]
    active = [own for own in (*bone.constraints, *chains) if own.enabled and own.influence > 0]
    targets = [target for own in active for target in getattr(own, "targets", [own])]
    names = [getattr(own, key, "") for own in targets for key in ("subtarget", "pole_subtarget")]
    bones = bone.id_data.pose.bones
    return [bones[name] for name in names if name in bones]


def keyed_bone(joint: PoseBone, use: Use | None, frame: int | None) -> PoseBone:
    """The nearest bone through which the action moves a joint; of several, one that has a key on this frame."""
    curves = use.curves() if use else []
    keyed = {bone_of(curve) for curve in curves}
    reached = [joint]
    for bone in reached:
        above = [bone.parent] if bone.parent and bone.name not in keyed else []
        reached.extend(own for own in dict.fromkeys([*_controls(bone), *above]) if own not in reached)
    # A bone that constraints move often has keys too, which do nothing.
    candidates = sorted((own for own in reached if own.name in keyed), key=lambda own: bool(_controls(own)))
    names = {own.name for own in candidates}
    now = {
        bone_of(curve)
        for curve in curves
        if bone_of(curve) in names and any(round(key.co.x) == frame for key in curve.keyframe_points)
    }
    return next(iter([*(own for own in candidates if own.name in now), *candidates]), joint)


def _select_object(context: Context, obj: Object, mode: str) -> bool:
    if obj.name not in context.view_layer.objects:
        return False
    obj.hide_set(False)
    if not obj.visible_get():
        return False
    active = context.view_layer.objects.active
    if active and active.mode != "OBJECT" and (active != obj or active.mode != mode):
        bpy.ops.object.mode_set(mode="OBJECT")
    for own in context.view_layer.objects:
        own.select_set(own == obj)
    context.view_layer.objects.active = obj
    if obj.mode != mode:
        bpy.ops.object.mode_set(mode=mode)
    return True


def _select_bone(bone: PoseBone) -> None:
    armature = bone.id_data
    for own in armature.pose.bones:
        # Blender 5.0 moved the selection from the bone to the pose bone.
        (own if hasattr(own, "select") else own.bone).select = own == bone
    armature.data.bones.active = bone.bone


def _scroll_to_frame(context: Context) -> None:
    for area in context.screen.areas if context.screen else []:
        region = next((own for own in area.regions if own.type == "WINDOW"), None)
        if region and area.type in ("DOPESHEET_EDITOR", "GRAPH_EDITOR") and not bpy.app.background:
            left, right = (region.view2d.region_to_view(x, 0)[0] for x in (0, region.width))
            view_frame = bpy.ops.graph.view_frame if area.type == "GRAPH_EDITOR" else bpy.ops.action.view_frame
            with context.temp_override(area=area, region=region):
                if not left < context.scene.frame_current < right and view_frame.poll():
                    view_frame()


def go_to(context: Context, objects: list[Object], finding: Finding) -> str:
    """Returns what the user should know, if the place is not quite the one that the finding names."""
    uses = clips_of(objects).get(finding.clip, [])
    if finding.clip and not uses:
        return f"There is no action {finding.clip} any more. Check again."
    for use in uses:
        _play(use)
    if finding.frame is not None:
        context.scene.frame_set(finding.frame)
        _scroll_to_frame(context)
    # Of several characters, first one that plays the clip.
    played = {use.holder: use for use in uses}
    ranked = sorted(objects, key=lambda own: own not in played)
    armature = next((own for own in ranked if own.pose and finding.joint in own.pose.bones), None)
    target = armature or next((own for own in objects if own.name == finding.joint), None)
    if not target:
        return ""
    if not _select_object(context, target, "POSE" if armature else "OBJECT"):
        return f"{target.name} is disabled in the viewport, so it was not selected."
    if not armature:
        return ""
    bone = keyed_bone(armature.pose.bones[finding.joint], played.get(armature), finding.frame)
    _select_bone(bone)
    return "" if bone.name == finding.joint else f"Selected {bone.name}, whose keys move {finding.joint}."
