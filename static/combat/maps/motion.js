// Counters glide, turrets turn and shots are drawn. It is all show: the page already holds the result.
const GLIDE_MS = 700;
const SHOT_MS = 350;
const VOLLEY_MS = 2400;
const READING_MS = 2200;
const MOST_GLIDING = 80;

export const isCalm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
const readPoints = (text) => text.split(" ").map((pair) => pair.split(",").map(Number));
const gap = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const angleOf = (part) => part?.transform.baseVal[0]?.angle ?? 0;
const piecesIn = (layer) => [...layer.querySelectorAll(".map-piece")];
const nameOf = ({ dataset }) => dataset.unit ?? dataset.was;

/** How each counter in a layer stands, to glide from. */
export function posesIn(layer) {
  const poseOf = (piece) => ({
    at: readPoints(piece.dataset.at)[0],
    angles: [".map-body", ".map-turret"].map((part) => angleOf(piece.querySelector(part))),
    isGhost: piece.matches(".is-ghost"),
  });
  return new Map(piecesIn(layer).map((piece) => [nameOf(piece), { piece, ...poseOf(piece) }]));
}

// From its old place to its new one, which is the origin. Only a side's own counters have a trail.
function wayOf(piece, from) {
  const text = piece.querySelector(".map-trail")?.getAttribute("points");
  const trail = text ? readPoints(text) : [];
  const start = trail.findLastIndex((point) => gap(point, from) < 0.05);
  return start >= 0 && gap(trail.at(-1), [0, 0]) < 0.05 ? trail.slice(start) : [from, [0, 0]];
}

function travel(piece, way) {
  let gone = 0;
  const marks = way.map((point, index) => (gone += index && gap(way[index - 1], point)));
  if (!gone) return;
  const frames = way.map(([x, y], index) => ({ translate: `${x}px ${y}px`, offset: marks[index] / gone }));
  piece.animate(frames, { duration: GLIDE_MS, easing: "ease-in-out" });
  piece.querySelector(".map-trail")?.animate({ opacity: [0, 0] }, GLIDE_MS);
}

/** Returns how long it takes, in milliseconds. */
export function glide(before, now) {
  const changed = [...now].filter(([name, pose]) => {
    const was = before.get(name);
    return was && !was.isGhost && String([was.at, was.angles]) !== String([pose.at, pose.angles]);
  });
  if (isCalm() || !changed.length || changed.length > MOST_GLIDING) return 0;
  for (const [name, { piece, at, angles }] of changed) {
    const was = before.get(name);
    if (gap(was.at, at)) travel(piece, wayOf(piece, [was.at[0] - at[0], was.at[1] - at[1]]));
    for (const [index, part] of [".map-body", ".map-turret"].entries()) {
      const turn = ((was.angles[index] - angles[index] + 900) % 360) - 180;
      if (turn) piece.querySelector(part)?.animate({ rotate: [`${turn}deg`, "0deg"] }, GLIDE_MS * (index ? 1 : 0.4));
    }
  }
  return GLIDE_MS;
}

/** Draws the server's shots one after another, and takes them away unless they are to `stay`. Returns how long. */
export function fire(layer, markup, { delay = 0, stay = false } = {}) {
  if (!markup) return 0;
  layer.insertAdjacentHTML("beforeend", `<g>${markup}</g>`);
  const volley = layer.lastElementChild;
  const shots = [...volley.children];
  const count = new Set(shots.map(({ dataset }) => dataset.place)).size;
  const between = Math.min(SHOT_MS, VOLLEY_MS / count);
  for (const shot of isCalm() ? [] : shots) {
    const timing = { duration: SHOT_MS / 2, delay: delay + shot.dataset.place * between, fill: "backwards" };
    const line = shot.querySelector("polyline");
    if (line) {
      const [x, y] = readPoints(line.getAttribute("points"))[0];
      line.style.transformOrigin = `${x}px ${y}px`;
      line.animate({ scale: [0, 1] }, timing);
    }
    shot.lastElementChild.animate({ opacity: [0, 1] }, { ...timing, delay: timing.delay + SHOT_MS / 2 });
  }
  const lasts = delay + count * between + READING_MS;
  if (!stay) setTimeout(() => volley.remove(), lasts);
  return lasts;
}
