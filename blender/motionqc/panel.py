"""The sidebar's panel, and the preferences."""

import textwrap
from typing import Any

import bpy
from bpy.props import CollectionProperty, IntProperty, StringProperty
from bpy.types import AddonPreferences, Context, Panel, PropertyGroup, UILayout, UIList, WindowManager

from . import session
from .findings import Finding
from .go_to import go_to

ICONS = {"error": "CANCEL", "warning": "ERROR"}
# Pixels at a scale of 1: an average character, and the margins round a box's text.
CHARACTER, MARGINS = 6, 56


def _paragraph(layout: UILayout, context: Context, text: str) -> UILayout:
    """A label does not wrap."""
    column = layout.column(align=True)
    column.scale_y = 0.8
    width = (context.region.width / context.preferences.system.ui_scale - MARGINS) / CHARACTER
    for line in textwrap.wrap(text, max(int(width), 12)):
        column.label(text=line, translate=False)
    return column


def _place(finding: Finding) -> str:
    return f"{finding.clip}{'' if finding.frame is None else f' f{finding.frame}'}".strip()


def _draw_details(layout: UILayout, context: Context, finding: Finding) -> None:
    box = layout.box()
    box.label(text=finding.rule, icon=ICONS[finding.severity], translate=False)
    is_symptom = finding.caused_by not in ("", finding.rule)
    cause = f"A symptom of {finding.caused_by}: mend that first." if is_symptom else ""
    for text in filter(None, (finding.message, cause, finding.hint, session.state.note)):
        _paragraph(box, context, text)


class MOTIONQC_UL_findings(UIList):
    def draw_item(
        self,
        _context: Context,
        layout: UILayout,
        _data: Any,
        _item: Any,
        _icon: int,
        _active_data: Any,
        _active_property: str,
        index: int,
    ) -> None:
        for finding in session.findings()[index : index + 1]:
            layout.active = not finding.caused_by
            text = ": ".join(filter(None, (_place(finding), finding.rule)))
            layout.label(text=text, icon=ICONS[finding.severity], translate=False)


class MOTIONQC_PT_check(Panel):
    bl_label = "motionqc"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "motionqc"

    def draw(self, context: Context) -> None:
        layout, state, manager = self.layout, session.state, context.window_manager
        row = layout.row(align=True)
        row.scale_y = 1.4
        row.operator("motionqc.check", icon="ARMATURE_DATA")
        if state.status or state.result:
            row.operator("motionqc.clear", text="", icon="X")
        if state.status:
            layout.label(text=state.status, icon="TIME")
        # A file from elsewhere may come with this set, and the other panel is closed.
        if context.scene.motionqc_keep_as:
            _paragraph(layout, context, f"Writes {context.scene.motionqc_keep_as}").active = False
        if not (result := state.result):
            return
        heading = layout.row()
        heading.alert = result.verdict != "pass"
        icon = "CHECKMARK" if result.verdict == "pass" else "CANCEL"
        heading.label(text=result.verdict.upper() or "Not checked", icon=icon)
        if not result.verdict:
            _draw_details(layout, context, result.findings[0])
            return
        _paragraph(layout, context, f"{state.subject}: {result.summary}")
        if result.findings:
            rows = min(len(result.findings), 8)
            layout.template_list(
                "MOTIONQC_UL_findings", "", manager, "motionqc_rows", manager, "motionqc_row", rows=rows
            )
            if 0 <= manager.motionqc_row < len(result.findings):
                _draw_details(layout, context, result.findings[manager.motionqc_row])
            else:
                _paragraph(layout, context, "Click a finding to go there.")
        _paragraph(layout, context, result.remark).active = False
        layout.operator("motionqc.open_report", icon="URL")


class MOTIONQC_PT_export(Panel):
    bl_label = "Keep the Export"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "motionqc"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        self.layout.prop(context.scene, "motionqc_keep_as", text="")
        text = "Each check overwrites this .glb, whatever the verdict."
        _paragraph(self.layout, context, text).active = False


class MOTIONQC_Row(PropertyGroup):
    """A list needs a collection to draw. Each row stands for the finding of its index."""


class MOTIONQC_Preferences(AddonPreferences):
    bl_idname = __package__

    # Blender declares properties by annotations that are no types.
    motionqc: StringProperty(  # type: ignore[valid-type]
        name="motionqc",
        description="A project that has it, or the command. If empty: the one that wrote this add-on, or PATH",
        subtype="FILE_PATH",
    )
    node: StringProperty(  # type: ignore[valid-type]
        name="Node.js",
        description="Its executable. If empty: the one that wrote this add-on, or PATH",
        subtype="FILE_PATH",
    )

    def draw(self, _context: Context) -> None:
        self.layout.prop(self, "motionqc")
        self.layout.prop(self, "node")


def _on_click(manager: WindowManager, context: Context) -> None:
    if not 0 <= manager.motionqc_row < len(session.findings()):
        return
    session.state.note = go_to(context, session.character(context), session.findings()[manager.motionqc_row])
    if not bpy.app.background:
        bpy.ops.ed.undo_push(message="Go to Finding")
    session.redraw()


CLASSES = (MOTIONQC_Row, MOTIONQC_Preferences, MOTIONQC_UL_findings, MOTIONQC_PT_check, MOTIONQC_PT_export)


def register() -> None:
    for own in CLASSES:
        bpy.utils.register_class(own)
    WindowManager.motionqc_rows = CollectionProperty(type=MOTIONQC_Row)
    WindowManager.motionqc_row = IntProperty(name="Go to Finding", default=-1, update=_on_click)
    bpy.types.Scene.motionqc_keep_as = StringProperty(
        name="Keep the Export",
        description="Where to keep the GLB that is checked, such as //hero.glb. If empty, none is kept",
        subtype="FILE_PATH",
        options={"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5, 0) else set(),
    )


def unregister() -> None:
    del bpy.types.Scene.motionqc_keep_as, WindowManager.motionqc_row, WindowManager.motionqc_rows
    for own in reversed(CLASSES):
        bpy.utils.unregister_class(own)
