import {
  Color,
  DoubleSide,
  LinearMipmapNearestFilter,
  type Material,
  MeshLambertMaterial,
  type MeshStandardMaterial,
} from 'three';

/** Whatever is below this world height is drawn red. Shared by every material. */
export const sunkBelow = { value: -Infinity };

/** Tints the parts that are under the floor, which is the first thing that a reviewer looks for. */
export function showingDepth<T extends Material>(material: T): T {
  material.onBeforeCompile = (shader) => {
    shader.uniforms.sunkBelow = sunkBelow;
    shader.vertexShader = `varying float worldHeight;\n${shader.vertexShader}`.replace(
      '#include <project_vertex>',
      '#include <project_vertex>\nworldHeight = (vec4(mvPosition.xyz, 0.0) * viewMatrix).y + cameraPosition.y;',
    );
    shader.fragmentShader = `varying float worldHeight;\nuniform float sunkBelow;\n${shader.fragmentShader}`.replace(
      '#include <opaque_fragment>',
      'if (worldHeight < sunkBelow) outgoingLight = mix(outgoingLight, vec3(0.85, 0.03, 0.03), 0.8);\n#include <opaque_fragment>',
    );
  };
  return material;
}

/** Physically based shading is several times slower in a software renderer, and shows motion no better. */
export function simplified(source: Material): Material {
  const { color, map, vertexColors, flatShading, alphaTest, transparent, opacity } = source as MeshStandardMaterial;
  if (map) map.minFilter = LinearMipmapNearestFilter;
  // Pure white and pure black both lose their shape, so colours are drawn towards grey.
  const toned = map ? color : new Color(0.3, 0.3, 0.3).lerp(color ?? new Color(), 0.88);
  const cutout = Math.max(alphaTest, transparent && map ? 0.4 : 0);
  return showingDepth(
    new MeshLambertMaterial({
      color: toned,
      map,
      vertexColors,
      flatShading: flatShading ?? false,
      alphaTest: cutout,
      transparent: opacity < 1,
      opacity,
      side: source.side === DoubleSide || cutout > 0 ? DoubleSide : source.side,
    }),
  );
}

export function ghostMaterial(): Material {
  return new MeshLambertMaterial({
    color: 0x00a2e8,
    transparent: true,
    opacity: 0.45,
    depthWrite: false,
    polygonOffset: true,
    polygonOffsetFactor: 1,
    polygonOffsetUnits: 8,
  });
}
