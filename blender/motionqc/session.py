"""The check that is running, and the last result. None of it is stored in the user's file."""

import shutil
import tempfile
from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path

import bpy
from bpy.types import Context, Object

from .character import objects_of
from .command import find_command
from .findings import Finding, Result, from_problem
from .job import Job
from .problem import Problem

# Seconds.
POLL_INTERVAL = 0.1


@dataclass
class State:
    job: Job | None = None
    steps: Generator[str, None, Result] | None = None
    status: str = ""
    # What is checked, in words.
    subject: str = ""
    result: Result | None = None
    # Of the finding that was last gone to: what was selected, or why nothing was.
    note: str = ""


state = State()


def findings() -> list[Finding]:
    return state.result.findings if state.result else []


def character(context: Context) -> list[Object]:
    """The objects that were checked."""
    return objects_of(context.view_layer, bpy.data.objects.get(state.job.active if state.job else ""))


def _keep_at(context: Context) -> Path | None:
    given = context.scene.motionqc_keep_as
    if not given:
        return None
    path = Path(bpy.path.abspath(given))
    if path.suffix.lower() != ".glb" or not path.is_absolute():
        cause = f'"Keep the Export" names {given}, which is not the path of a .glb file.'
        raise Problem("USAGE", cause, "Give one, such as //hero.glb once this file is saved, or leave it empty.")
    return path


def _unsaved_actions() -> list[Problem]:
    remedy = "Give it a fake user, with the shield in the Action Editor, or Blender will not save it."
    return [
        Problem("ACTION_UNUSED", f"{own.name} has no user, and was not checked.", remedy)
        for own in bpy.data.actions
        if not own.users
    ]


def start(context: Context) -> None:
    """Saves a copy of the file as it is now, and returns while that is checked."""
    clear()
    preferences = context.preferences.addons[__package__].preferences
    try:
        command = find_command(bpy.path.abspath(preferences.node), bpy.path.abspath(preferences.motionqc))
        keep_at = _keep_at(context)
        folder = Path(tempfile.mkdtemp(prefix="motionqc-", dir=bpy.app.tempdir))
        blend = Path(bpy.data.filepath or folder / "untitled.blend")
        active = context.view_layer.objects.active
        state.job = Job(command, folder, blend.parent, blend.stem, active.name if active else "", keep_at)
        state.subject = ", ".join(own.name for own in character(context) if own.pose) or context.scene.name
        state.job.warnings = _unsaved_actions()
        bpy.ops.wm.save_as_mainfile(filepath=str(state.job.copy), copy=True, compress=False, relative_remap=True)
    except (Problem, OSError, RuntimeError) as error:
        _fail(error)
        return
    state.steps = state.job.steps()
    if poll():
        bpy.app.timers.register(poll)


def poll() -> float | None:
    """Takes the check a step further, and returns the seconds until it wants to be called again."""
    if not state.steps:
        return None
    try:
        status = next(state.steps)
        if status != state.status:
            state.status = status
            redraw()
        return POLL_INTERVAL
    except StopIteration as end:
        _finish(end.value)
    except Exception as error:
        _fail(error)
    return None


def _fail(error: Exception) -> None:
    problem = error if isinstance(error, Problem) else Problem("CHECK_FAILED", str(error).strip(), "")
    _finish(Result("", "", [from_problem(problem, "error")]))


def _finish(result: Result | None) -> None:
    state.steps, state.status, state.note, state.result = None, "", "", result
    manager = bpy.context.window_manager
    manager.motionqc_rows.clear()
    for own in findings():
        # The list's filter searches the name.
        manager.motionqc_rows.add().name = f"{own.clip} {own.joint} {own.rule} {own.severity}"
    manager.motionqc_row = -1
    redraw()


@bpy.app.handlers.persistent
def clear(*_: object) -> None:
    """Ends a running check, and forgets the last."""
    if bpy.app.timers.is_registered(poll):
        bpy.app.timers.unregister(poll)
    if state.steps:
        state.steps.close()
    if state.job:
        shutil.rmtree(state.job.folder, ignore_errors=True)
    state.job = None
    _finish(None)


def redraw() -> None:
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            area.tag_redraw()


def register() -> None:
    bpy.app.handlers.load_pre.append(clear)


def unregister() -> None:
    bpy.app.handlers.load_pre.remove(clear)
    clear()
