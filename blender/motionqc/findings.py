"""A report as the rows that the panel lists."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from .problem import Problem

Json = dict[str, Any]


@dataclass
class Finding:
    severity: str
    rule: str
    message: str
    hint: str = ""
    clip: str = ""
    joint: str = ""
    caused_by: str = ""
    # Frames are those of Blender's timeline.
    frame: int | None = None
    ranges: list[tuple[float, float]] = field(default_factory=list)


@dataclass
class Result:
    # "pass" or "fail"; empty if the check could not be made.
    verdict: str
    summary: str
    findings: list[Finding]
    # How many checks could not be judged, and notes were left to the report.
    remark: str = ""


def from_problem(problem: Problem, severity: str) -> Finding:
    return Finding(severity, problem.code, problem.message, problem.hint)


def _finding(found: Json, clip: str, clips: dict[str, Json]) -> Finding:
    described = clips.get(clip, {})
    numbering = described.get("numbering", {})
    first, step = numbering.get("first", 0), numbering.get("step", 1)
    return Finding(
        severity=found["severity"],
        rule=found["rule"],
        message=found["message"],
        hint=found["hint"],
        clip=described.get("cutFrom", {}).get("take", clip),
        joint=found.get("joint", ""),
        caused_by=found.get("causedBy", ""),
        frame=found.get("sourceFrame", found.get("frame")),
        ranges=[(first + start * step, first + end * step) for start, end in found.get("ranges", [])],
    )


def _all_findings(report: Json) -> Iterator[Finding]:
    for file in report["files"]:
        clips = {clip["name"]: clip for clip in file["clips"]}
        if error := file.get("error"):
            yield Finding("error", error["code"], error["message"], error["hint"])
        for found in file["findings"]:
            yield _finding(found, found.get("clips", [""])[0], clips)
        for clip in file["clips"]:
            yield from (_finding(found, clip["name"], clips) for found in clip["findings"])
        for notice in file["warnings"]:
            yield Finding(notice.get("severity", "warning"), notice["code"], notice["message"])
        for found in (found for own in report.get("sets", []) for found in own["findings"]):
            yield _finding(found, found.get("clip", "") if found.get("file") == file["path"] else "", clips)
    yield from (Finding("warning", notice["code"], notice["message"]) for notice in report["notices"])


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def read_report(report: Json, warnings: list[Problem]) -> Result:
    """What blocks comes first, and causes before their symptoms."""
    every = [*_all_findings(report), *(from_problem(own, "warning") for own in warnings)]
    listed = [own for own in every if own.severity != "info"]
    listed.sort(key=lambda own: (own.severity != "error", bool(own.caused_by)))
    errors, clips = sum(own.severity == "error" for own in listed), report["summary"]["clips"]
    counts = [_count(clips, "clip"), _count(errors, "error"), _count(len(listed) - errors, "warning")]
    skips = [skip for file in report["files"] for part in (file, *file["clips"]) for skip in part["skipped"]]
    unjudged = sum(not skip.get("inapplicable") for skip in skips)
    remark = f"{_count(unjudged, 'check')} not judged: see the report." if unjudged else ""
    return Result(report["verdict"], ", ".join(counts), listed, remark)
