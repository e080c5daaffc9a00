"""What the panel's buttons do."""

import bpy
from bpy.types import Context, Operator

from . import session


class MOTIONQC_OT_check(Operator):
    """Export the character with all its actions, as the file is now, and check it. You can work meanwhile"""

    bl_idname = "motionqc.check"
    bl_label = "Check Character"

    def execute(self, context: Context) -> set[str]:
        session.start(context)
        return {"FINISHED"}


class MOTIONQC_OT_clear(Operator):
    """Stop a running check, and remove the findings and their markers"""

    bl_idname = "motionqc.clear"
    bl_label = "Clear"

    def execute(self, _context: Context) -> set[str]:
        session.clear()
        return {"FINISHED"}


class MOTIONQC_OT_open_report(Operator):
    """Open the whole report in a browser: the export in a player, plots, notes, and what was not judged"""

    bl_idname = "motionqc.open_report"
    bl_label = "Open Report"

    @classmethod
    def poll(cls, _context: Context) -> bool:
        return bool(session.state.result and session.state.result.verdict)

    def execute(self, _context: Context) -> set[str]:
        if session.state.job:
            bpy.ops.wm.url_open(url=session.state.job.page.as_uri())
        return {"FINISHED"}


register, unregister = bpy.utils.register_classes_factory(
    (MOTIONQC_OT_check, MOTIONQC_OT_clear, MOTIONQC_OT_open_report)
)
