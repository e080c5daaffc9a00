import { determinant, Matrix, SingularValueDecomposition } from 'ml-matrix';
import { Matrix4, Quaternion, type Vector3 } from './algebra.js';

/** The rotation that best carries each `from` direction onto its `to`, by least squares (Kabsch). */
export function bestFitRotation(pairs: { from: Vector3; to: Vector3; weight: number }[]): Quaternion {
  const covariance = Matrix.zeros(3, 3);
  for (const { from, to, weight } of pairs) {
    covariance.add(
      Matrix.columnVector(to.clone().normalize().toArray()).mmul(
        Matrix.rowVector(from.clone().setLength(weight).toArray()),
      ),
    );
  }
  const { leftSingularVectors: u, rightSingularVectors: v } = new SingularValueDecomposition(covariance);
  // The last sign keeps it a rotation and not a reflection.
  const rows = u
    .mmul(Matrix.diag([1, 1, Math.sign(determinant(u) * determinant(v))]))
    .mmul(v.transpose())
    .to2DArray();
  return new Quaternion()
    .setFromRotationMatrix(new Matrix4().fromArray([...rows.flatMap((row) => [...row, 0]), 0, 0, 0, 1]).transpose())
    .normalize();
}
