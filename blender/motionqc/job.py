"""One check: another Blender exports a copy of the file, and motionqc judges that. Nothing here waits."""

import json
import shutil
import subprocess
from collections.abc import Generator
from dataclasses import dataclass, field
from pathlib import Path

import bpy

from .findings import Result, read_report
from .problem import Problem, emitted

EXPORT_FLAGS = ["--background", "--factory-startup", "--disable-autoexec", "-noaudio", "--python"]


@dataclass
class Job:
    command: list[str]
    # Temporary, and this job's own.
    folder: Path
    # Where the user's file lies, and so where motionqc looks for a config.
    home: Path
    name: str
    # An object of the character to take.
    active: str
    # Where the user wants the export kept.
    keep_at: Path | None
    warnings: list[Problem] = field(default_factory=list)

    @property
    def copy(self) -> Path:
        return self.folder / "copy.blend"

    @property
    def page(self) -> Path:
        return self.folder / "report/report.html"

    def steps(self) -> Generator[str, None, Result]:
        """Yields what it is waiting for, until it has a result. Closing it ends the process that is running."""
        glb = self.folder / f"{self.name}.glb"
        script = Path(__file__).with_name("export_main.py")
        export = [str(script), "--", str(self.copy), str(glb), f"--active={self.active}"]
        code, log, _ = yield from self._run([bpy.app.binary_path, *EXPORT_FLAGS, *export], "Exporting…")
        self.copy.unlink()
        for problem in emitted(log, "error"):
            raise problem
        if code != 0 or not glb.exists():
            cause = f"The Blender that exports the copy ended with {code}."
            raise Problem("BLEND_INVALID", cause, "Try File > Export > glTF 2.0.")
        if self.keep_at:
            glb = _keep(glb, self.keep_at)
        flags = ["--json", "--no-sheets", "--no-cache", f"--out={self.page.parent}"]
        code, report, complaint = yield from self._run([*self.command, "check", *flags, str(glb)], "Checking…")
        if code not in (0, 1) or not report:
            cause, _, remedy = complaint.strip()[-2000:].partition("\n")
            raise Problem("CHECK_FAILED", cause.removeprefix("error ") or f"motionqc ended with {code}.", remedy)
        return read_report(json.loads(report), [*self.warnings, *emitted(log, "warning")])

    def _run(self, arguments: list[str], status: str) -> Generator[str, None, tuple[int, str, str]]:
        # Output goes to files, since a pipe that nobody reads fills up and stalls the process.
        out, err = self.folder / "stdout.txt", self.folder / "stderr.txt"
        no_console = getattr(subprocess, "CREATE_NO_WINDOW", 0)
        with (
            out.open("wb") as stdout,
            err.open("wb") as stderr,
            subprocess.Popen(
                arguments, cwd=self.home, stdin=subprocess.PIPE, stdout=stdout, stderr=stderr, creationflags=no_console
            ) as process,
        ):
            try:
                while process.poll() is None:
                    yield status
            finally:
                process.kill()
        return process.returncode, out.read_text("utf-8", "replace"), err.read_text("utf-8", "replace")


def _keep(glb: Path, place: Path) -> Path:
    """An engine that watches the folder never sees half a file."""
    partial = place.with_name(f".{place.name}.partial")
    try:
        place.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(glb, partial)
        return partial.replace(place)
    except OSError as error:
        if partial.exists():
            partial.unlink()
        cause = f"Could not write {place}: {error.strerror}."
        raise Problem("OUTPUT_FAILED", cause, 'Choose another file under "Keep the Export".') from error
