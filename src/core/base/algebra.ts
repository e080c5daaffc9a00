// three.js's double-precision algebra, imported module by module so that no renderer code is loaded with it.
export { Box3 } from 'three/src/math/Box3.js';
export { Euler, type EulerOrder } from 'three/src/math/Euler.js';
export { Matrix3 } from 'three/src/math/Matrix3.js';
export { Matrix4 } from 'three/src/math/Matrix4.js';
export { Quaternion } from 'three/src/math/Quaternion.js';
export { Vector3 } from 'three/src/math/Vector3.js';

export const DEGREES = 180 / Math.PI;
