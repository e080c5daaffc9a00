import { drawTriangle } from './triangle';
import { lerp } from './vectors';
import { CLIP, project, SCREEN, VERTEX_BYTES } from './vertices';

/** Room for the vertices that clipping and widening make. */
const SPARE = memory.data(6 * 80, 16);

function spare(slot: usize): usize {
  return SPARE + slot * VERTEX_BYTES;
}

function beyondNear(vertex: usize): f32 {
  return load<f32>(vertex, CLIP + 8) + load<f32>(vertex, CLIP + 12);
}

/** Where an edge crosses the near plane. */
function cut(kept: usize, lost: usize, out: usize): usize {
  const share = beyondNear(kept) / (beyondNear(kept) - beyondNear(lost));
  for (let at: usize = 0; at < VERTEX_BYTES; at += 16)
    v128.store(out + at, lerp(v128.load(kept + at), v128.load(lost + at), share));
  project(out);
  return out;
}

/** `a` is kept and `c` is not. */
function drawClipped(a: usize, b: usize, c: usize): void {
  const last = cut(a, c, spare(0));
  if (beyondNear(b) >= 0) {
    const middle = cut(b, c, spare(1));
    drawTriangle(a, b, middle);
    drawTriangle(a, middle, last);
  } else drawTriangle(a, cut(a, b, spare(1)), last);
}

/** `indices` is `count` u32, three to a triangle. */
export function drawTriangles(vertices: usize, indices: usize, count: i32): void {
  for (let at = 0; at + 2 < count; at += 3) {
    const a = vertices + load<u32>(indices + at * 4) * VERTEX_BYTES;
    const b = vertices + load<u32>(indices + at * 4, 4) * VERTEX_BYTES;
    const c = vertices + load<u32>(indices + at * 4, 8) * VERTEX_BYTES;
    const keepsA = beyondNear(a) >= 0;
    const keepsB = beyondNear(b) >= 0;
    const keepsC = beyondNear(c) >= 0;
    if (keepsA && keepsB && keepsC) drawTriangle(a, b, c);
    else if (keepsA && !keepsC) drawClipped(a, b, c);
    else if (keepsB && !keepsA) drawClipped(b, c, a);
    else if (keepsC && !keepsB) drawClipped(c, a, b);
  }
}

/** A copy of a vertex, moved by some pixels. */
function beside(vertex: usize, x: f32, y: f32, out: usize): usize {
  for (let at: usize = 0; at < VERTEX_BYTES; at += 16) v128.store(out + at, v128.load(vertex + at));
  v128.store(out, f32x4.add(v128.load(vertex, SCREEN), f32x4(x, y, 0, 0)), SCREEN);
  return out;
}

/** As a band one pixel wide. A line of no length is a point. */
function drawLine(a: usize, b: usize): void {
  const y = load<f32>(a, SCREEN + 4);
  const run = abs(load<f32>(b, SCREEN) - load<f32>(a, SCREEN));
  const rise = abs(load<f32>(b, SCREEN + 4) - y);
  const cap: f32 = a === b ? 0.5 : 0;
  const halfX: f32 = rise > run ? 0.5 : 0;
  const halfY: f32 = 0.5 - halfX;
  // A level line, as the floor is from the side, keeps to one row of pixels and so stays sharp.
  const shift: f32 = rise === 0 ? floor(y) + 0.5 - y : 0;
  const first = beside(a, -halfX - cap, shift - halfY, spare(2));
  const third = beside(b, halfX + cap, shift + halfY, spare(3));
  drawTriangle(first, beside(b, cap - halfX, shift - halfY, spare(4)), third);
  drawTriangle(first, third, beside(a, halfX - cap, shift + halfY, spare(5)));
}

/** `indices` is `count` u32, two to a line. */
export function drawLines(vertices: usize, indices: usize, count: i32): void {
  for (let at = 0; at + 1 < count; at += 2) {
    const a = vertices + load<u32>(indices + at * 4) * VERTEX_BYTES;
    const b = vertices + load<u32>(indices + at * 4, 4) * VERTEX_BYTES;
    if (beyondNear(a) >= 0) drawLine(a, beyondNear(b) >= 0 ? b : cut(a, b, spare(0)));
    else if (beyondNear(b) >= 0) drawLine(cut(b, a, spare(0)), b);
  }
}
