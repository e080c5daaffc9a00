/** The control points that one cluster moves, and by how much. */
export interface ClusterWeights {
  cluster: number;
  points: ArrayLike<number>;
  weights: ArrayLike<number>;
}

/** Per control point: `counts` clusters and weights from `starts` on, strongest first and summing to one. */
export interface Influences {
  starts: Uint32Array;
  counts: Uint32Array;
  clusters: Uint16Array;
  weights: Float64Array;
}

/** Adds to a point's weight for a cluster, and keeps its list in order. */
function addWeight(
  { starts, counts, clusters, weights }: Influences,
  point: number,
  cluster: number,
  added: number,
): void {
  const first = starts[point];
  let at = first;
  while (at < first + counts[point] && clusters[at] !== cluster) at++;
  if (at === first + counts[point]) counts[point]++;
  const weight = weights[at] + added;
  for (; at > first && weights[at - 1] < weight; at--) {
    clusters[at] = clusters[at - 1];
    weights[at] = weights[at - 1];
  }
  clusters[at] = cluster;
  weights[at] = weight;
}

/** Turns each cluster's list of points into each point's list of clusters. */
export function gatherInfluences(pointCount: number, lists: ClusterWeights[]): Influences {
  const forEachWeight = (visit: (point: number, cluster: number, weight: number) => void): void => {
    for (const { cluster, points, weights } of lists)
      for (let at = 0; at < points.length; at++)
        if (weights[at] > 0 && points[at] >= 0 && points[at] < pointCount)
          visit(Math.floor(points[at]), cluster, weights[at]);
  };
  const starts = new Uint32Array(pointCount + 1);
  forEachWeight((point) => starts[point + 1]++);
  for (let point = 0; point < pointCount; point++) starts[point + 1] += starts[point];
  const total = starts[pointCount];
  const influences = {
    starts,
    counts: new Uint32Array(pointCount),
    clusters: new Uint16Array(total),
    weights: new Float64Array(total),
  };
  forEachWeight((point, cluster, weight) => addWeight(influences, point, cluster, weight));

  const { weights } = influences;
  for (let point = 0; point < pointCount; point++) {
    let sum = 0;
    for (let at = starts[point]; at < starts[point + 1]; at++) sum += weights[at];
    for (let at = starts[point]; at < starts[point + 1]; at++) weights[at] /= sum;
  }
  return influences;
}
