import { height, width } from './target';
import { applyToDirection, applyToPoint, dot, normalized, scaled } from './vectors';

// A transformed vertex is five vectors, at these offsets.
export const CLIP: usize = 0;
/** x and y in pixels from the top left, depth, and 1 / w. */
export const SCREEN: usize = 16;
/** RGBA from 0 to 1, as displayed. */
export const TINT: usize = 32;
/** u, v, the light on the front, and the height above the level under which surfaces are striped. */
export const SURFACE: usize = 48;
/** The position in view space, and the light on the back. */
export const VIEW: usize = 64;
export const VERTEX_BYTES: usize = 80;

// The uniforms of one draw: three matrices and two vectors.
const MODEL_VIEW: usize = 0;
const NORMAL_MATRIX: usize = 64;
const PROJECTION: usize = 128;
const COLOUR: usize = 192;
/** The world's up in view space, and the camera's height above the striped level. */
const UP: usize = 208;

let up = f32x4.splat(0);

/** A sky, and a lamp that is fixed to the camera: the same light as in src/web/materials.ts. */
export function light(normal: v128): f32 {
  const lamp = max<f32>(dot(normal, f32x4(-0.379, 0.531, 0.758, 0)), 0);
  return sqrt<f32>(0.321 + 0.188 * dot(normal, up) + 0.5 * lamp);
}

/** Pixel coordinates are rounded to sixteenths, so that edge functions are exact and neighbours leave no crack. */
export function project(vertex: usize): void {
  const clip = v128.load(vertex, CLIP);
  const inverse: f32 = 1 / f32x4.extract_lane(clip, 3);
  const across = (width * 8) as f32;
  const down = (height * 8) as f32;
  store<f32>(vertex, nearest<f32>((1 + f32x4.extract_lane(clip, 0) * inverse) * across) / 16, SCREEN);
  store<f32>(vertex, nearest<f32>((1 - f32x4.extract_lane(clip, 1) * inverse) * down) / 16, SCREEN + 4);
  store<f32>(vertex, f32x4.extract_lane(clip, 2) * inverse, SCREEN + 8);
  store<f32>(vertex, inverse, SCREEN + 12);
}

/**
 * Skins, lights and projects `count` vertices into `out`. `mesh` is six arrays of `count` vectors: positions, normals,
 * colours, texture coordinates, bone numbers and weights. `bones` is their matrices, or 0 if there is no skin.
 */
export function transform(mesh: usize, count: i32, bones: usize, uniforms: usize, out: usize): void {
  const plane = (count as usize) * 16;
  up = v128.load(uniforms, UP);
  for (let source = mesh; source < mesh + plane; source += 16, out += VERTEX_BYTES) {
    let position = v128.load(source);
    let normal = v128.load(source + plane);
    if (bones) {
      let skinnedPosition = f32x4.splat(0);
      let skinnedNormal = f32x4.splat(0);
      for (let influence = source; influence < source + 16; influence += 4) {
        const weight = load<f32>(influence + 5 * plane);
        if (weight === 0) continue;
        const bone = bones + (load<f32>(influence + 4 * plane) as usize) * 64;
        skinnedPosition = f32x4.add(skinnedPosition, scaled(applyToPoint(bone, position), weight));
        skinnedNormal = f32x4.add(skinnedNormal, scaled(applyToDirection(bone, normal), weight));
      }
      position = skinnedPosition;
      normal = skinnedNormal;
    }
    const view = applyToPoint(uniforms + MODEL_VIEW, position);
    const outward = normalized(applyToDirection(uniforms + NORMAL_MATRIX, normal));
    v128.store(out, applyToPoint(uniforms + PROJECTION, view), CLIP);
    v128.store(out, f32x4.mul(v128.load(uniforms, COLOUR), v128.load(source + 2 * plane)), TINT);
    store<u64>(out, load<u64>(source + 3 * plane), SURFACE);
    store<f32>(out, light(outward), SURFACE + 8);
    store<f32>(out, dot(view, up) + f32x4.extract_lane(up, 3), SURFACE + 12);
    v128.store(out, f32x4.replace_lane(view, 3, light(f32x4.neg(outward))), VIEW);
    project(out);
  }
}
