"""Plants a stray key, clicks the add-on's button and its finding with the mouse, and saves the window's picture."""

import importlib
import os
import sys
import traceback
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import bpy
from mathutils import Euler

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent.parent / "test/blender"))
import scene  # noqa: E402

# In Blender 3.4: pixels from the sidebar's top right corner.
TAB, BUTTON, FIRST_ROW = (10, 125), (120, 48), (120, 146)

window = bpy.context.window_manager.windows[0]
view = next(own for own in window.screen.areas if own.type == "VIEW_3D")
sidebar = next(own for own in view.regions if own.type == "UI")


def drag(start: tuple[int, int], end: tuple[int, int]) -> Iterator[None]:
    for kind, value, (x, y) in (
        ("MOUSEMOVE", "NOTHING", start),
        ("LEFTMOUSE", "PRESS", start),
        ("MOUSEMOVE", "NOTHING", end),
        ("LEFTMOUSE", "RELEASE", end),
    ):
        window.event_simulate(kind, value, x=x, y=y)
        yield


def click(left: int, down: int) -> Iterator[None]:
    at = (view.x + view.width - left, sidebar.y + sidebar.height - down)
    return drag(at, at)


def steps() -> Iterator[None]:
    """Blender handles events and draws at each yield."""
    with bpy.context.temp_override(window=window, area=view):
        rig = scene.build("hero.glb")
    bpy.data.objects.remove(bpy.data.objects["Floor"])
    rig.show_in_front, rig.data.display_type = True, "STICK"
    space = view.spaces[0]
    space.show_region_ui, space.show_region_toolbar, space.show_gizmo_navigate = True, False, False
    space.region_3d.view_location, space.region_3d.view_distance = (0.4, 0.3, 1.0), 3.8
    space.region_3d.view_rotation = Euler((1.4, 0, 0.6)).to_quaternion()
    yield from (None, None)
    # Makes the timeline taller.
    yield from drag((500, view.y - 2), (500, view.y + 70))
    yield from click(*TAB)
    yield from click(*BUTTON)
    while importlib.import_module("motionqc.session").state.status:
        yield
    yield from click(*FIRST_ROW)
    yield from (None, None)
    with bpy.context.temp_override(window=window):
        bpy.ops.screen.screenshot(filepath=str(Path("blender.png").resolve()))
    place = (rig.animation_data.action.name, bpy.context.scene.frame_current, rig.data.bones.active.name)
    assert place == ("Walk", 112, "upperarm_l"), place


def advance(running: Iterator[None]) -> float:
    try:
        next(running)
    except StopIteration:
        os._exit(0)
    except Exception:
        traceback.print_exc()
        os._exit(1)
    return 0.3


bpy.context.preferences.view.show_splash = False
bpy.context.preferences.view.show_tooltips = False
bpy.ops.preferences.addon_install(filepath=str(Path("motionqc-blender.zip").resolve()))
bpy.ops.preferences.addon_enable(module="motionqc")
bpy.app.timers.register(partial(advance, steps()), first_interval=1)
