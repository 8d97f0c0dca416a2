// Orders on the map. Pointing only selects units and fills in forms; the server says what an order would do.
//
// A form with data-points="FIELD" takes taps and drags into that field: a `path`, or one `position`.
// The dock's buttons (data-pick, data-select, data-tool, data-cancel) are those of the table's page.
import { Board, gap, oneAtATime, pin, pointsText, shape } from "./board.js";
import { Live } from "./live.js";

const MOST_WAYPOINTS = 50;
const CORNER_PX = 5;
const FINGER_PX = 22;
const DOUBLE_TAP_MS = 400;

const root = document.querySelector("[data-play]");
const board = new Board(root.querySelector(".map-board"));
const live = new Live(root, JSON.parse(document.getElementById("shown").textContent));

const all = (selector) => [...root.querySelectorAll(selector)];
const readPoints = (text) => text.split(" ").map((pair) => pair.split(",").map(Number)).filter((point) => point.length === 2 && point.every(Number.isFinite));
const cardOf = (id) => root.querySelector(`[data-pick="${id}"]`);
const placeOf = (unit) => readPoints(document.getElementById(`piece-${unit}`)?.dataset.at ?? "")[0];
const orderForm = () => document.getElementById("order");
const pointsField = () => (orderForm()?.inert ? null : orderForm()?.elements[orderForm().dataset.points]);
const selected = () => live.asking.selected?.split(" ").filter(Boolean) ?? [];

// Counters overlap when the map is small, so the nearest one is meant, not the topmost.
function unitAt(point, element) {
  const near = all("[data-unit]").map(({ dataset }) => [gap(readPoints(dataset.at)[0], point), dataset.unit]);
  const [away, unit] = near.reverse().sort((a, b) => a[0] - b[0])[0] ?? [];
  return element.closest("[data-unit]") || away < 12 * board.cmPerPx ? unit : undefined;
}

function enter(field, value) {
  field.value = value;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

function select(ids, more = {}) {
  // Until the new panel comes, the old one must not be mistaken for it.
  for (const old of all("#order, #main-button")) old.inert = true;
  return live.show({ selected: ids.join(" "), ...more });
}

// In a fire phase a unit of the other side joins the selection, as firer or target.
function choose(id, adding = false) {
  const { side, units } = cardOf(id).dataset;
  const pairs = ({ dataset }) => live.shown.activity === "fire" && dataset.side !== side && !dataset.units === !units;
  const kept = selected().filter((other) => other !== id && cardOf(other) && (adding || pairs(cardOf(other))));
  return select(selected().includes(id) ? kept : [...kept, id]);
}

function mark() {
  const { chosen, activity, title } = live.shown;
  for (const piece of all("[data-unit]")) {
    piece.classList.toggle("is-chosen", chosen.includes(piece.dataset.unit));
    piece.classList.toggle("is-named", live.shown.selected.includes(piece.dataset.unit));
  }
  for (const card of all("[data-pick]")) {
    card.ariaPressed = live.shown.selected.includes(card.dataset.pick);
    card.classList.toggle("included", chosen.includes(card.dataset.pick));
  }
  board.svg.classList.toggle("hides-zones", activity !== "deployment");
  document.title = `${title} · Hulldown`;
}

const preview = oneAtATime(async () => {
  const [form, layer] = [orderForm(), board.layer("draft")];
  const answer = form?.querySelector("#preview") && (await live.preview(new URLSearchParams(new FormData(form))));
  if (form !== orderForm()) return;
  layer.innerHTML = answer?.svg ?? "";
  if (answer) form.querySelector("#preview").innerHTML = answer.html;
  const spot = pointsField()?.matches("[name=position][data-edited]") && readPoints(pointsField().value)[0];
  if (spot) shape("circle", { r: 9, class: "map-sketch" }, pin(spot, layer));
});

// Ramer-Douglas-Peucker, so that a shaky hand is not charged for turns.
function corners(points, tolerance) {
  const [first, last] = [points[0], points.at(-1)];
  const length = gap(first, last);
  const aside = points.map((point) =>
    length ? Math.abs((last[0] - first[0]) * (first[1] - point[1]) - (first[0] - point[0]) * (last[1] - first[1])) / length : gap(point, first),
  );
  const widest = aside.indexOf(Math.max(...aside));
  if (aside[widest] <= tolerance) return [first, last];
  return [...corners(points.slice(0, widest + 1), tolerance).slice(0, -1), ...corners(points.slice(widest), tolerance)];
}

function point(points, finished) {
  const field = pointsField();
  if (!field) return;
  enter(field, pointsText(field.name === "path" ? points.slice(0, MOST_WAYPOINTS) : points.slice(-1)));
  if (finished && "atOnce" in field.form.dataset) field.form.requestSubmit();
}

let trace = null;
const traced = ({ kept, points }) => [...kept, ...corners(points, CORNER_PX * board.cmPerPx).slice(1)];

board.tool = {
  tap(spot, element) {
    const [unit, field] = [unitAt(spot, element), pointsField()];
    const meantAsGround = field && (live.shown.chosen.includes(unit) || !live.shown.draggable.includes(unit));
    if (meantAsGround) point([...readPoints(field.value), spot], true);
    else if (unit) choose(unit);
    else if (selected().length && !live.asking.tool) select([]);
  },
  // A drag from a counter starts its path afresh; one from the end of the path carries it on.
  grab(spot, element) {
    const unit = unitAt(spot, element);
    const kept = pointsField()?.name === "path" ? readPoints(pointsField().value) : [];
    const fromTheEnd = kept.length ? gap(kept.at(-1), spot) : Infinity;
    if (live.shown.draggable.includes(unit) && gap(placeOf(unit), spot) < fromTheEnd) {
      const { chosen } = live.shown;
      const together = chosen.includes(unit) && chosen.length > 1;
      const leads = pointsField() && (chosen[0] === unit || (together && live.shown.activity === "deployment"));
      const ready = leads || select(together ? [unit, ...selected().filter((id) => id !== unit)] : [unit]);
      trace = { kept: [], points: [placeOf(unit)], ready };
    } else if (fromTheEnd < FINGER_PX * board.cmPerPx) trace = { kept, points: [kept.at(-1)] };
    return Boolean(trace);
  },
  drag(spot) {
    trace.points.push(spot);
    board.layer("ruler").replaceChildren(shape("polyline", { class: "map-course", points: pointsText(trace.points) }));
    point(traced(trace), false);
  },
  async drop() {
    const drawn = trace;
    this.abandon();
    await drawn.ready;
    point(traced(drawn), true);
  },
  abandon() {
    trace = null;
    board.layer("ruler").replaceChildren();
  },
  key({ key, ctrlKey, metaKey, altKey }) {
    if (key === "Enter" && (ctrlKey || metaKey)) document.getElementById("main-button")?.click();
    else if (ctrlKey || metaKey || altKey) return false;
    else if (key === "Backspace") dropLastPoint();
    else if (key === "Escape") select([]);
    else if (key === "n") chooseNext();
    else return false;
    return true;
  },
};

function dropLastPoint() {
  const field = pointsField();
  if (field) enter(field, pointsText(readPoints(field.value).slice(0, -1)));
}

function chooseNext() {
  const lists = [live.shown.draggable, ...[".is-ready", "[data-unit]"].map((kind) => all(kind).map(({ dataset }) => dataset.unit))];
  const units = lists.find((list) => list.length) ?? [];
  const next = units[(units.indexOf(selected()[0]) + 1) % units.length];
  if (!next) return;
  board.reveal(placeOf(next) ?? board.cursor);
  board.say(cardOf(next).querySelector("strong").textContent);
  select([next]);
}

let lastOrder = { time: -Infinity };

root.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button) return;
  const data = button.dataset;
  // The second tap of a double tap lands on whatever has replaced the first button.
  const spot = [event.clientX, event.clientY];
  if (event.detail && !("repeatable" in data) && event.timeStamp - lastOrder.time < DOUBLE_TAP_MS && gap(spot, lastOrder.spot) < 30) {
    return event.preventDefault();
  }
  if (event.detail && button.type === "submit") lastOrder = { time: event.timeStamp, spot };
  if (data.pick) {
    const place = placeOf(data.units?.split(" ")[0] ?? data.pick);
    if (place) board[live.shown.activity === "move" ? "closeIn" : "reveal"](place);
    choose(data.pick, event.shiftKey).then(() => board.root.scrollIntoView({ block: "nearest" }));
  } else if (data.tool) {
    const ids = data.step ? [] : (data.select?.split(" ") ?? selected());
    select(ids, { tool: data.tool, step: data.step ?? "" }).then(() => document.getElementById("dock").scrollIntoView({ block: "nearest" }));
  } else if (data.select) select(data.select.split(" "));
  else if ("cancel" in data) select([]);
  else if ("dropPoint" in data) dropLastPoint();
  else if (data.undoTo) live.send(new URLSearchParams({ kind: "undo", to: data.undoTo }));
});

root.addEventListener("input", ({ target }) => target.form?.id === "order" && preview());

root.addEventListener("submit", (event) => {
  const fields = new URLSearchParams(new FormData(event.target, event.submitter));
  if (!fields.has("kind")) return;
  event.preventDefault();
  const question = event.submitter?.dataset.confirm;
  if (!question || confirm(question)) live.send(fields);
});

live.addEventListener("drawn", ({ detail }) => {
  for (const old of all("#order, #main-button")) old.inert = false;
  if (detail.fresh) root.querySelector("[data-picked]")?.remove();
  if (!selected().length) board.frameCounters();
  mark();
  preview();
  const news = all("#phase-bar p, #dock [data-announce]").map((part) => part.innerText).join(" ");
  const announcer = document.getElementById("announcer");
  if (announcer.textContent !== news) announcer.textContent = news;
  if (detail.lostFocus && matchMedia("(pointer: fine)").matches) {
    const dock = document.getElementById("dock");
    (dock.querySelector("[data-first]") ?? Object.assign(dock, { tabIndex: -1 })).focus({ preventScroll: true });
  }
});
mark();
live.watch();
