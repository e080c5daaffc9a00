"""Checks a character with motionqc, and goes to each finding."""

# Blender before 4.2 reads this; later ones read blender_manifest.toml. "motionqc init --blender" fills in the version.
bl_info = {
    "name": "motionqc",
    "description": "Check a character's actions, and go to each fault",
    "version": (0, 0, 0),
    "blender": (3, 4, 0),
    "location": "3D Viewport > Sidebar > motionqc",
    "category": "Animation",
}


# The export imports this package too, and needs none of the interface.
def register() -> None:
    from . import markers, operators, panel, session

    for module in (panel, operators, session, markers):
        module.register()


def unregister() -> None:
    from . import markers, operators, panel, session

    for module in (markers, session, operators, panel):
        module.unregister()
