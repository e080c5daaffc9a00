import {
  Color,
  DoubleSide,
  LinearMipmapNearestFilter,
  type Material,
  MeshBasicMaterial,
  type MeshBasicMaterialParameters,
  type MeshStandardMaterial,
  NoColorSpace,
  type WebGLProgramParametersWithUniforms,
} from 'three';

/** Whatever is below this world height is striped red and yellow, which shows on a model of any colour. Shared by every material. */
export const sunkBelow = { value: -Infinity };

// An emulated GPU pays for every operation on every pixel, so all that can be is done per vertex, and colours are
// multiplied as they are displayed. The light is a sky, and a lamp that is fixed to the camera. wasm/raster shades alike.
const LIGHT = `
varying vec4 vTint;
varying vec3 vShade;
float light(vec3 normal) {
  float sky = 0.321 + 0.188 * dot(normal, viewMatrix[1].xyz);
  return sqrt(sky + 0.5 * max(dot(normal, vec3(-0.379, 0.531, 0.758)), 0.0));
}`;

const VERTEX = `
#include <common>
#include <uv_pars_vertex>
#include <color_pars_vertex>
#include <morphtarget_pars_vertex>
#include <skinning_pars_vertex>
uniform vec3 diffuse;
uniform float opacity;
uniform float sunkBelow;
${LIGHT}
#ifdef FACETED
varying vec3 vPlace;
#endif
void main() {
  #include <uv_vertex>
  #include <color_vertex>
  #include <morphinstance_vertex>
  #include <beginnormal_vertex>
  #include <morphnormal_vertex>
  #include <skinbase_vertex>
  #include <skinnormal_vertex>
  #include <defaultnormal_vertex>
  #include <begin_vertex>
  #include <morphtarget_vertex>
  #include <skinning_vertex>
  #include <project_vertex>
  vTint = vec4(diffuse, opacity);
  #if defined(USE_COLOR) || defined(USE_COLOR_ALPHA) || defined(USE_INSTANCING_COLOR)
  vTint.rgb *= vColor.rgb;
  #endif
  vTint.rgb = pow(vTint.rgb, vec3(0.4545));
  vec3 outward = normalize(transformedNormal);
  // The light on the front, the light on the back, and the height above the red level.
  vShade = vec3(light(outward), light(-outward), dot(mvPosition.xyz, viewMatrix[1].xyz) + cameraPosition.y - sunkBelow);
  #ifdef FACETED
  vPlace = mvPosition.xyz;
  #endif
}`;

const FRAGMENT = `
#include <uv_pars_fragment>
#include <map_pars_fragment>
#include <alphatest_pars_fragment>
${LIGHT}
#ifdef FACETED
varying vec3 vPlace;
#endif
void main() {
  vec4 diffuseColor = vTint;
  #ifdef USE_MAP
  diffuseColor *= texture2D(map, vMapUv);
  #endif
  #include <alphatest_fragment>
  #ifdef FACETED
  diffuseColor.rgb *= light(normalize(cross(dFdx(vPlace), dFdy(vPlace))));
  #else
  diffuseColor.rgb *= gl_FrontFacing ? vShade.x : vShade.y;
  #endif
  vec3 stripe = fract((gl_FragCoord.x + gl_FragCoord.y) / 8.0) < 0.6 ? vec3(0.95, 0.1, 0.1) : vec3(1.0, 0.92, 0.45);
  gl_FragColor.rgb = vShade.z < 0.0 ? mix(diffuseColor.rgb, stripe, 0.85) : diffuseColor.rgb;
  #ifdef OPAQUE
  gl_FragColor.a = 1.0;
  #else
  gl_FragColor.a = diffuseColor.a;
  #endif
}`;

/** Lit, and striped where it is under the floor, which is the first thing that a reviewer looks for. */
export class LitMaterial extends MeshBasicMaterial {
  /** Lit by each triangle's own normal. */
  readonly faceted: boolean;

  constructor(parameters: MeshBasicMaterialParameters = {}, faceted = false) {
    super(parameters);
    this.faceted = faceted;
    this.defines = faceted ? { FACETED: '' } : {};
  }

  override onBeforeCompile(shader: WebGLProgramParametersWithUniforms): void {
    shader.uniforms.sunkBelow = sunkBelow;
    shader.vertexShader = VERTEX;
    shader.fragmentShader = FRAGMENT;
  }
}

/** Physically based shading is many times slower in a software renderer, and shows motion no better. */
export function simplified(source: Material, isSkin: boolean): Material {
  const { color, map, vertexColors, flatShading, alphaTest, transparent } = source as MeshStandardMaterial;
  // Blender reads some FBX materials as wholly clear, and a skin that cannot be seen shows no motion.
  const opacity = isSkin && source.opacity === 0 ? 1 : source.opacity;
  if (map) Object.assign(map, { minFilter: LinearMipmapNearestFilter, colorSpace: NoColorSpace });
  // Pure white and pure black both lose their shape, so colours are drawn towards grey.
  const toned = map ? color : new Color(0.3, 0.3, 0.3).lerp(color ?? new Color(), 0.88);
  const cutout = Math.max(alphaTest, transparent && map ? 0.4 : 0);
  const side = source.side === DoubleSide || cutout > 0 ? DoubleSide : source.side;
  return new LitMaterial(
    { color: toned, map, vertexColors, alphaTest: cutout, transparent: opacity < 1, opacity, side },
    flatShading,
  );
}

/** Faceted, since it is put on meshes that may have no normals. */
export function ghostMaterial(): Material {
  return new LitMaterial(
    {
      color: 0x00a2e8,
      transparent: true,
      opacity: 0.45,
      depthWrite: false,
      polygonOffset: true,
      polygonOffsetFactor: 1,
      polygonOffsetUnits: 8,
    },
    true,
  );
}

/** For colliders, floors and scenery, which must not hide the subject. */
export function faintMaterial(): Material {
  return new MeshBasicMaterial({ color: 0x6e7f99, transparent: true, opacity: 0.1, depthWrite: false });
}

/** One plain colour. A skeleton's bones have colours of their own, which it ignores. */
export function shadowMaterial(): MeshBasicMaterial {
  const material = new MeshBasicMaterial({ depthWrite: false, depthTest: false });
  material.onBeforeCompile = (shader) => {
    shader.fragmentShader =
      'uniform vec3 diffuse; void main() { gl_FragColor = linearToOutputTexel(vec4(diffuse, 1.0)); }';
  };
  return material;
}
