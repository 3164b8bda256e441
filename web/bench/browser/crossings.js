/** The places where two routes pass through each other. Routes that run together cross a third only once. */
export function crossings(routes) {
  const segments = routes.flatMap((points, route) =>
    points.slice(1).map((to, index) => {
      const from = points[index];
      return { route, from, to, top: Math.min(from[1], to[1]), bottom: Math.max(from[1], to[1]) };
    }),
  );
  segments.sort((a, b) => a.top - b.top);
  const places = new Set();
  segments.forEach((a, index) => {
    for (let next = index + 1; segments[next]?.top <= a.bottom; next++) {
      const place = a.route !== segments[next].route && meeting(a, segments[next]);
      if (place) places.add(place.map(Math.round).join());
    }
  });
  return places.size;
}

function meeting(a, b) {
  const side = ({ from: [x0, y0], to: [x1, y1] }, [x, y]) => (x1 - x0) * (y - y0) - (y1 - y0) * (x - x0);
  const [before, after] = [side(b, a.from), side(b, a.to)];
  if (before * after >= 0 || side(a, b.from) * side(a, b.to) >= 0) return undefined;
  return a.from.map((start, axis) => start + ((a.to[axis] - start) * before) / (before - after));
}
