"""Moves each animation of a GLB to start at time 0, and notes the frames that it came from."""

import json
import struct
from typing import Any

Json = dict[str, Any]


def _split(glb: bytes) -> tuple[Json, bytearray]:
    (length,) = struct.unpack_from("<I", glb, 12)
    return json.loads(glb[20 : 20 + length]), bytearray(glb[28 + length :])


def _join(gltf: Json, data: bytearray) -> bytes:
    text = json.dumps(gltf, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN\0") + data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def _offset(gltf: Json, accessor: Json) -> int:
    return int(gltf["bufferViews"][accessor["bufferView"]].get("byteOffset", 0) + accessor.get("byteOffset", 0))


def _copy(gltf: Json, data: bytearray, index: int) -> int:
    """Adds room for a second version of an accessor of times, and returns its index."""
    size = 4 * gltf["accessors"][index]["count"]
    gltf["bufferViews"].append({"buffer": 0, "byteOffset": len(data), "byteLength": size})
    data.extend(bytes(size))
    gltf["buffers"][0]["byteLength"] = len(data)
    gltf["accessors"].append({**gltf["accessors"][index], "bufferView": len(gltf["bufferViews"]) - 1, "byteOffset": 0})
    return len(gltf["accessors"]) - 1


def start_at_zero(glb: bytes, exported_fps: int, fps: float, starts: dict[str, float]) -> bytes:
    """
    `glb` was written at `exported_fps`, and is to play at `fps`. `starts` gives each clip's first frame, for the
    exporters that have already moved one that starts before frame 0.
    """
    gltf, data = _split(glb)
    if "animations" not in gltf:
        return glb
    frames: dict[int, list[float]] = {}
    for index in {sampler["input"] for own in gltf["animations"] for sampler in own["samplers"]}:
        accessor = gltf["accessors"][index]
        times = struct.unpack_from(f"<{accessor['count']}f", data, _offset(gltf, accessor))
        frames[index] = [round(time * exported_fps, 2) for time in times]
    # Animations can share their times. The first to move them does so in place.
    moved: dict[int, dict[float, int]] = {}
    for animation in gltf["animations"]:
        inputs = [frames[sampler["input"]] for sampler in animation["samplers"]]
        first, last = min(own[0] for own in inputs), max(own[-1] for own in inputs)
        for sampler in animation["samplers"]:
            index = sampler["input"]
            versions = moved.setdefault(index, {})
            if first not in versions:
                versions[first] = _copy(gltf, data, index) if versions else index
                accessor, layout = gltf["accessors"][versions[first]], f"<{len(frames[index])}f"
                struct.pack_into(layout, data, _offset(gltf, accessor), *((at - first) / fps for at in frames[index]))
                times = struct.unpack_from(layout, data, _offset(gltf, accessor))
                accessor.update(min=[times[0]], max=[times[-1]])
            sampler["input"] = versions[first]
        source = first or min(int(starts.get(animation["name"], 0)), 0)
        notes = {"fps": fps, "sourceFrames": [source, source + last - first]}
        animation.setdefault("extras", {})["motionqc"] = notes
    return _join(gltf, data)
