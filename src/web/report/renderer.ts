import { WebGLRenderer } from 'three';

export function createRenderer(): WebGLRenderer {
  try {
    return new WebGLRenderer({ antialias: true });
  } catch (cause) {
    throw new Error('the browser has no WebGL 2. Turn on its graphics acceleration.', { cause });
  }
}
