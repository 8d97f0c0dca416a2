// Moves every word on a map off the others, and off the counters. combat/maps/labels.py does it for pictures.
// Boxes are [left, top, right, bottom], in pixels from the map's corner.

// The most needed first.
const KINDS = [".map-shot text", ".map-label", ".map-markers text.map-pin", "text.map-pin:not(.map-name)", ".map-name"];
const CONTROLS = ".map-buttons, .map-scale, .map-readout:not(:empty), .map-film";
const COUNTER_PX = 14;
const RING_PX = 8;
const RINGS = 26;
// Where there are more labels than this, those with no room close by are left until the view is closer.
const MANY = 150;
const FEW_RINGS = 2;
const CELL_PX = 48;
const WHOLE_NAMES_CM_PER_PX = 0.101;

// Each ring's directions: below, above and beside first.
const BEARINGS = [0, 8, 4, 12, 2, 14, 6, 10, 1, 15, 7, 9, 3, 13, 5, 11].map((step) => (step * Math.PI) / 8);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const grown = (box, by) => box.map((edge, side) => (side < 2 ? edge - by : edge + by));
const overlap = (a, b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];

class Room {
  #cells = new Map();

  *#under([left, top, right, bottom]) {
    for (let x = Math.floor(left / CELL_PX); x * CELL_PX <= right; x++) {
      for (let y = Math.floor(top / CELL_PX); y * CELL_PX <= bottom; y++) yield x * 1000 + y;
    }
  }

  take(box) {
    for (const cell of this.#under(box)) this.#cells.get(cell)?.push(box) ?? this.#cells.set(cell, [box]);
  }

  countAt(box) {
    const near = [...this.#under(box)].flatMap((cell) => this.#cells.get(cell) ?? []);
    return new Set(near.filter((other) => overlap(box, other))).size;
  }

  isFree(box) {
    for (const cell of this.#under(box)) if (this.#cells.get(cell)?.some((other) => overlap(box, other))) return false;
    return true;
  }
}

function boxOf(texts) {
  const boxes = texts.map((text) => text.getBBox()).filter(({ width }) => width);
  if (!boxes.length) return null;
  const least = (of) => Math.min(...boxes.map(of));
  return [least((b) => b.x) - 2, least((b) => b.y), 2 - least((b) => -b.x - b.width), -least((b) => -b.y - b.height)];
}

// A label keeps off its counter's gun.
function aimsSouth(piece) {
  const angles = [...piece.querySelectorAll(".map-body, .map-turret")].map(
    (part) => part.transform.baseVal[0]?.angle ?? 0,
  );
  return Math.cos(((angles[0] + (angles[1] ?? 0)) * Math.PI) / 180) < -0.5;
}

/** Boxes of this size round a point, nearest first, each with its ring. */
function* round([x, y], [width, height], clear, rings, aboveFirst) {
  for (let ring = 0; ring < rings; ring++) {
    for (const bearing of BEARINGS) {
      const [east, south, away] = [Math.sin(bearing), Math.cos(bearing), clear + 0.1 + ring * RING_PX];
      const edge = 1 / Math.max(Math.abs(east), Math.abs(south));
      const left = x + east * edge * (away + width / 2) - width / 2;
      const top = y + (aboveFirst ? -south : south) * edge * (away + height / 2) - height / 2;
      yield [[left, top, left + width, top + height], ring];
    }
  }
}

/** Keeps clear of what `fixed` selects. Returns the labels that found no room. */
export function spread({ svg, root, cmPerPx }, leaders, fixed = CONTROLS) {
  const frame = svg.getBoundingClientRect();
  const view = svg.viewBox.baseVal;
  const [room, counters] = [new Room(), new Room()];
  const spotOf = (group) => {
    const { e, f } = group.transform.baseVal[0]?.matrix ?? {};
    return [(e - view.x) / cmPerPx, (f - view.y) / cmPerPx];
  };
  const isInView = ([x, y]) => x >= 0 && y >= 0 && x <= frame.width && y <= frame.height;
  const displayed = new Map([[svg, true]]);
  function isDisplayed(part) {
    if (!displayed.has(part))
      displayed.set(part, isDisplayed(part.parentNode) && getComputedStyle(part).display !== "none");
    return displayed.get(part);
  }
  const radius = (COUNTER_PX * svg.style.getPropertyValue("--counter")) / cmPerPx;

  for (const control of root.querySelectorAll(fixed)) {
    const { left, top, right, bottom } = control.getBoundingClientRect();
    room.take([left - frame.left, top - frame.top, right - frame.left, bottom - frame.top]);
  }
  const labels = [];
  for (const label of new Set(KINDS.flatMap((kind) => [...svg.querySelectorAll(kind)]))) {
    if (label.matches(fixed)) continue;
    const spot = spotOf(label.parentNode);
    const isUnit = label.matches(".map-label");
    const isWanted = isInView(spot) && isDisplayed(label);
    let shapes = [];
    if (isWanted && isUnit) {
      const texts = [...label.children];
      const isWhole = cmPerPx < WHOLE_NAMES_CM_PER_PX || label.parentNode.matches(".is-named");
      shapes = [isWhole && boxOf(texts.slice(0, -1)), boxOf(texts.slice(-1))];
      for (const each of shapes[1] ? [room, counters] : []) each.take(grown([...spot, ...spot], radius));
    } else if (isWanted) shapes = [null, boxOf([label])];
    labels.push({ label, spot, isUnit, shapes });
  }

  const fits = (box) => isInView(box) && isInView(box.slice(2)) && room.isFree(box);
  function find({ label, spot, isUnit }, shape, rings) {
    const size = [shape[2] - shape[0], shape[3] - shape[1]];
    if (!isUnit) {
      const [left, top] = [frame.width, frame.height].map((end, axis) =>
        clamp(spot[axis] + shape[axis], 0, end - size[axis] - 0.1),
      );
      const asDrawn = [left, top, left + size[0], top + size[1]];
      if (fits(asDrawn)) return [asDrawn, 0];
    }
    const aboveFirst = isUnit && aimsSouth(label.parentNode);
    for (const place of round(spot, size, isUnit ? radius : 0, rings, aboveFirst)) if (fits(place[0])) return place;
  }
  function settle(item, isWhole, rings) {
    const shape = item.shapes[isWhole ? 0 : 1];
    const [box, ring] = (shape && find(item, shape, rings)) || [];
    if (!box) return false;
    room.take(box);
    item.place = { box, ring, isWhole, shift: [0, 1].map((axis) => box[axis] - item.spot[axis] - shape[axis]) };
    return true;
  }
  const rings = labels.filter(({ shapes }) => shapes[1]).length > MANY ? FEW_RINGS : RINGS;
  // Units that can have their label beside them get it before others come looking for room.
  for (const item of labels) {
    if (item.isUnit) settle(item, true, 1) || settle(item, false, 1);
    else if (item.label.matches(KINDS[0])) settle(item, false, rings);
  }
  for (const item of labels) if (!item.place) settle(item, false, rings);

  let lines = "";
  const inCm = ([x, y]) => [view.x + x * cmPerPx, view.y + y * cmPerPx];
  for (const { label, spot, place, isUnit } of labels) {
    label.style.opacity = place ? "" : 0;
    if (!place) continue;
    const { box, ring, isWhole, shift } = place;
    label.style.transform = `scale(var(--px)) translate(${shift.map((px) => `${px.toFixed(1)}px`)})`;
    label.toggleAttribute("data-whole", isWhole);
    const end = [clamp(spot[0], box[0], box[2]), clamp(spot[1], box[1], box[3])];
    const isInDoubt = isUnit ? ring > 0 || counters.countAt(grown(box, 2)) > 1 : ring > 1;
    if (isInDoubt) lines += `M${inCm(spot)}L${inCm(end)}`;
  }
  leaders.setAttribute("d", lines);
  return labels.filter(({ place }) => !place).map(({ label }) => label);
}

export function keepLabelsApart(board) {
  const leaders = document.createElementNS(board.svg.namespaceURI, "path");
  leaders.classList.add("map-leaders");
  board.layer("pieces").after(leaders);
  let isDue = false;
  let restUntil = 0;
  function run() {
    const start = performance.now();
    spread(board, leaders);
    isDue = false;
    board.svg.dataset.labels = "placed";
    // On a crowded map most of the time is left for panning.
    const took = performance.now() - start;
    restUntil = took > 8 ? start + 6 * took : 0;
  }
  function ask() {
    if (isDue) return;
    isDue = true;
    board.svg.dataset.labels = "due";
    const rest = restUntil - performance.now();
    if (rest > 0) setTimeout(run, rest);
    else requestAnimationFrame(run);
  }
  new MutationObserver(ask).observe(board.svg, {
    subtree: true,
    childList: true,
    attributeFilter: ["viewBox", "class"],
  });
  ask();
}
