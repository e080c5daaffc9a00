"""Which actions make which clips. All that differs with slotted actions, new in Blender 4.4, is here."""

import re
from dataclasses import dataclass
from typing import Any

import bpy
from bpy.types import ID, Action, FCurve, Object

HAS_SLOTS = bpy.app.version >= (4, 4, 0)
BONE_PATH = re.compile(r'pose\.bones\["((?:[^"\\]|\\.)*)"\]')
# What Blender calls the tracks that nobody has named.
UNNAMED_TRACK = ("NlaTrack", "[Action Stash]")


@dataclass(frozen=True)
class Use:
    """An action as one object, or one mesh's shape keys, plays it."""

    holder: ID
    action: Action
    slot: Any = None

    def curves(self) -> list[FCurve]:
        if not HAS_SLOTS:
            return list(self.action.fcurves)
        strips = [strip for layer in self.action.layers for strip in layer.strips]
        bags = [strip.channelbag(self.slot) for strip in strips if self.slot]
        return [curve for bag in bags if bag for curve in bag.fcurves]

    def assign_to(self, user: Any) -> None:
        """`user` is the holder's animation data, or one of its NLA strips."""
        user.action = self.action
        if HAS_SLOTS:
            user.action_slot = self.slot


def bone_of(curve: FCurve) -> str | None:
    match = BONE_PATH.match(curve.data_path)
    return str(bpy.utils.unescape_identifier(match[1])) if match else None


def holders_among(objects: list[Object]) -> list[ID]:
    keys = [own.data.shape_keys for own in objects if own.type == "MESH" and own.data.shape_keys]
    return list(dict.fromkeys([*objects, *keys]))


def _assigned(holder: ID) -> list[tuple[Use, str]]:
    """Its active action and its NLA strips, each with the name of its track."""
    data = holder.animation_data
    users = [(data, ""), *((strip, own.name) for own in data.nla_tracks for strip in own.strips)] if data else []
    return [
        (Use(holder, user.action, user.action_slot if HAS_SLOTS else None), track)
        for user, track in users
        if user.action
    ]


def _fit(use: Use) -> float:
    """Over 0 if the action was made for this holder: by its bones, and by the name of its slot."""
    bones = {bone_of(curve) for curve in use.curves()} - {None}
    is_named = use.slot is not None and use.slot.name_display == use.holder.name
    if not bones:
        return float(is_named and (use.slot.target_id_type == "KEY") == isinstance(use.holder, bpy.types.Key))
    pose = getattr(use.holder, "pose", None)
    share = sum(name in pose.bones for name in bones) / len(bones) if pose else 0
    return share + is_named if share >= 0.5 else 0


def _unassigned(action: Action, holders: list[ID]) -> list[Use]:
    """For each of an action's slots, the holder that it fits best."""
    if action.asset_data and action.frame_range[1] - action.frame_range[0] <= 1:
        return []  # A pose of the pose library.
    choices = [[Use(holder, action, slot) for holder in holders] for slot in (action.slots if HAS_SLOTS else [None])]
    best = [max(uses, key=_fit) for uses in choices if uses]
    return sorted((use for use in best if _fit(use) > 0), key=_fit, reverse=True)


def clips_of(objects: list[Object]) -> dict[str, list[Use]]:
    """
    One clip for each action that the objects play or could play, under the action's name. Actions of several holders
    are one clip if they lie on NLA tracks of one name, as in Blender's own export.
    """
    holders = holders_among(objects)
    assigned = [(use, track) for holder in holders for use, track in _assigned(holder) if use.curves()]
    leaders: dict[str, Use] = {}
    names: dict[Action, str] = {}
    for use, track in assigned:
        if track and not track.startswith(UNNAMED_TRACK) and leaders.setdefault(track, use).holder != use.holder:
            names.setdefault(use.action, leaders[track].action.name)
    # What one character plays is not tried on another.
    taken = {(use.action, use.slot) for use, _ in assigned}
    loose = [use for action in bpy.data.actions for use in _unassigned(action, holders)]
    clips: dict[str, dict[ID, Use]] = {}
    for use in [*(use for use, _ in assigned), *(use for use in loose if (use.action, use.slot) not in taken)]:
        name = names.get(use.action, use.action.name)
        if clips.get(name, {}).get(use.holder, use).action != use.action:
            name = use.action.name
        clips.setdefault(name, {}).setdefault(use.holder, use)
    return {name: list(clips[name].values()) for name in sorted(clips)}
