"""Marks the findings of the action that is playing, over the timeline. A scene's own markers would be saved with it."""

from typing import Any

import blf
import bpy
import gpu
from bpy.types import Context
from gpu_extras.batch import batch_for_shader

from . import session
from .findings import Finding

COLOURS = {"error": (1.0, 0.3, 0.25), "warning": (1.0, 0.7, 0.2)}
# Pixels at a scale of 1, from the bottom of the region: clear of its scroll bar.
BASE, FLAG, LINE_HEIGHT = 16, 5, 14
# The height of the frame numbers at the top.
RULER = 23

_handlers: list[tuple[Any, object]] = []


def marked(context: Context) -> list[Finding]:
    """The findings that have a frame in an action which something plays now."""
    placed = [own for own in session.findings() if own.frame is not None]
    holders = (*context.scene.objects, *bpy.data.shape_keys) if placed else ()
    playing = {own.animation_data.action.name for own in holders if own.animation_data and own.animation_data.action}
    return [own for own in placed if own.clip in playing]


def _fill(corners: list[tuple[float, float]], colour: tuple[float, ...]) -> None:
    """Three corners to a triangle."""
    shader = gpu.shader.from_builtin("UNIFORM_COLOR")
    shader.bind()
    shader.uniform_float("color", colour)
    gpu.state.blend_set("ALPHA")
    batch_for_shader(shader, "TRIS", {"pos": corners}).draw(shader)
    gpu.state.blend_set("NONE")


def _draw() -> None:
    context = bpy.context
    if getattr(context.space_data, "mode", "") == "DRIVERS":
        return
    region, scale = context.region, context.preferences.system.ui_scale
    base, flag = BASE * scale, FLAG * scale

    def x_of(frame: float) -> float:
        return float(region.view2d.view_to_region(frame, 0, clip=False)[0])

    def band(left: float, right: float, top: float) -> list[tuple[float, float]]:
        return [(left, 0), (right, 0), (right, top), (left, 0), (right, top), (left, top)]

    blf.size(0, int(11 * scale))
    # Where each line of labels is filled up to. A label that fits on none is left out.
    ends = [float("-inf")] * min(int((region.height / scale - BASE - RULER) / LINE_HEIGHT), 2)
    for finding in sorted(marked(context), key=lambda own: (own.frame, own.severity != "error")):
        colour, x = COLOURS[finding.severity], x_of(finding.frame or 0)
        for first, last in finding.ranges:
            _fill(band(x_of(first - 0.5), x_of(last + 0.5), region.height), (*colour, 0.12))
        _fill(band(x - scale / 2, x + scale / 2, region.height), (*colour, 0.8))
        _fill([(x - flag, base), (x + flag, base), (x, base + 2 * flag)], (*colour, 1))
        line = next((at for at, end in enumerate(ends) if end < x), None)
        if line is not None and not finding.caused_by:
            ends[line] = x + 2 * flag + blf.dimensions(0, finding.rule)[0]
            blf.color(0, *colour, 1)
            blf.position(0, x + 1.5 * flag, base + line * LINE_HEIGHT * scale, 0)
            blf.draw(0, finding.rule)


def register() -> None:
    for space in (bpy.types.SpaceDopeSheetEditor, bpy.types.SpaceGraphEditor):
        _handlers.append((space, space.draw_handler_add(_draw, (), "WINDOW", "POST_PIXEL")))


def unregister() -> None:
    while _handlers:
        space, handler = _handlers.pop()
        space.draw_handler_remove(handler, "WINDOW")
