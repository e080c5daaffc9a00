"""What the export and the add-on tell the user, and how it crosses between processes."""

import json
from dataclasses import dataclass

# Blender prints much else, so the export's own lines start with this.
PREFIX = "motionqc-export: "


@dataclass
class Problem(Exception):
    """A failure or a warning: a stable code, its cause and its remedy."""

    code: str
    message: str
    hint: str

    def emit(self, severity: str) -> None:
        print(f"\n{PREFIX}{json.dumps({'severity': severity, **vars(self)})}", flush=True)


def emitted(log: str, severity: str) -> list[Problem]:
    lines = [json.loads(line.removeprefix(PREFIX)) for line in log.splitlines() if line.startswith(PREFIX)]
    return [Problem(own["code"], own["message"], own["hint"]) for own in lines if own["severity"] == severity]
