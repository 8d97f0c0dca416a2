// Paper cannot be zoomed, so a map's labels are moved off each other. One that finds no room is left out.

// The most needed first.
const KINDS = [".map-edge text", ".map-short", ".map-markers text", ".map-zone-name", ".map-name"];
const SHIFTS_PX = [0, 12, -12, 24, -24, 36, -36, -48].flatMap((down) => [0, 10, -10].map((across) => [across, down]));

const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

export function spreadLabels(map) {
  const frame = map.getBoundingClientRect();
  const taken = [...map.querySelectorAll(".map-hull, .map-objective path")].map((hull) => hull.getBoundingClientRect());
  const labels = KINDS.flatMap((kind) => [...map.querySelectorAll(kind)]);
  for (const label of labels) label.removeAttribute("textLength");
  const boxes = labels.map((label) => label.getBoundingClientRect());
  for (const [index, label] of labels.entries()) {
    const { left, right, top, bottom } = boxes[index];
    const inward = Math.max(frame.left - left, 0) + Math.min(frame.right - right, 0);
    const moved = SHIFTS_PX.map(([across, down]) => ({
      dx: across + inward,
      dy: down,
      left: left + across + inward,
      right: right + across + inward,
      top: top + down,
      bottom: bottom + down,
    }));
    const isInside = (box) =>
      box.left >= frame.left && box.right <= frame.right && box.top >= frame.top && box.bottom <= frame.bottom;
    const free = moved.find((box) => isInside(box) && !taken.some((other) => overlap(box, other)));
    if (!free) {
      label.remove();
      continue;
    }
    taken.push(free);
    label.setAttribute("dx", free.dx);
    label.setAttribute("dy", free.dy);
  }
}
