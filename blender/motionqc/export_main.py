"""The script that the exporting Blender is given, by the add-on and by "motionqc check"."""

import argparse
import importlib
import os
import sys
import threading
import traceback
from pathlib import Path


def leave_with_parent() -> None:
    """Whoever started this holds its input open, and needs no result once that closes."""
    os.read(0, 1)
    os._exit(1)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("blend", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--active", default="")
    parser.add_argument("--root", type=Path)
    arguments = parser.parse_args(sys.argv[sys.argv.index("--") + 1 :])
    threading.Thread(target=leave_with_parent, daemon=True).start()

    package = Path(__file__).resolve().parent
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(package.parent))
    module = importlib.import_module(f"{package.name}.export")
    try:
        for warning in module.export(**vars(arguments)):
            warning.emit("warning")
    except module.Problem as problem:
        problem.emit("error")
    except Exception as error:
        traceback.print_exc()
        cause = [line for line in f"{error!r}\n{error}".splitlines() if line and not line.startswith("Location:")][-1]
        remedy = "Try File > Export > glTF 2.0 in Blender. On Debian, it needs the package python3-numpy."
        module.Problem("BLEND_INVALID", f"Blender could not export it: {cause}", remedy).emit("error")


if __name__ == "__main__":
    main()
