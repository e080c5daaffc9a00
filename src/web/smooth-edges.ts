import { FramebufferTexture, LinearFilter, ShaderMaterial, Vector2, type WebGLRenderer } from 'three';
import { FullScreenQuad } from 'three/addons/postprocessing/Pass.js';
import { FXAAShader } from 'three/addons/shaders/FXAAShader.js';

const material = new ShaderMaterial({ ...FXAAShader, depthTest: false });
const quad = new FullScreenQuad(material);

/** Antialiases the whole canvas by FXAA. In a software renderer, multisampling would nearly triple the time of a sheet. */
export function smoothEdges(renderer: WebGLRenderer): void {
  const { width, height } = renderer.getSize(new Vector2());
  const picture = new FramebufferTexture(width, height);
  picture.minFilter = picture.magFilter = LinearFilter;
  renderer.setScissorTest(false);
  renderer.setViewport(0, 0, width, height);
  renderer.copyFramebufferToTexture(picture);
  material.uniforms.tDiffuse.value = picture;
  material.uniforms.resolution.value.set(1 / width, 1 / height);
  quad.render(renderer);
  picture.dispose();
}
