"""Finds the installed motionqc. It is started as Node and a script, since npm's launcher on Windows needs a shell."""

import json
import shutil
from pathlib import Path

from .problem import Problem

# "motionqc init --blender" notes here the Node and the motionqc that wrote the add-on.
WRITTEN_BY = Path(__file__).with_name("written_by.json")


def _script_at(place: Path) -> Path | None:
    """From a project that has it installed, its own folder, npm's launcher or link, or the script itself."""
    folder = place if place.is_dir() else place.parent
    candidates = [
        *([place.resolve()] if place.suffix == ".js" or place.is_symlink() else []),
        folder / "node_modules/motionqc/dist/cli.js",
        folder / "../motionqc/dist/cli.js",
        folder / "dist/cli.js",
    ]
    return next((own for own in candidates if own.suffix == ".js" and own.is_file()), None)


def find_command(node: str = "", motionqc: str = "") -> list[str]:
    """Each part is taken from the preferences if it is set there; else from what wrote the add-on, or from PATH."""
    written: dict[str, str] = json.loads(WRITTEN_BY.read_text("utf-8")) if WRITTEN_BY.exists() else {}
    nodes = [node] if node else [written.get("node"), "node"]
    places = [motionqc] if motionqc else [written.get("script"), shutil.which("motionqc")]
    found_node = next(filter(None, (shutil.which(own) for own in nodes if own)), None)
    script = next(filter(None, (_script_at(Path(own)) for own in places if own)), None)
    if found_node and script:
        return [found_node, str(script)]
    name, given = ("motionqc", motionqc) if found_node else ("Node.js", node)
    raise Problem(
        "COMMAND_MISSING",
        f"{name} was not found{f' at {given}' if given else ''}.",
        "Install it, or say where it is in this add-on's preferences.",
    )
