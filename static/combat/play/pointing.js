// The map panel. Pointing only picks units and fills in forms; the server says what an order would do.
import { Board, gap, pin, pointsText, shape } from "../maps/board.js";
import { give, isTool, pick, picked } from "./connection.js";
import { draftPath, drafts } from "./drafts.js";
import { all, battle, cardOf, dock, enter, isReady, on, orderForm, standing, words } from "./page.js";
import { aimAt, choose } from "./picking.js";

const MOST_WAYPOINTS = 50;
const CORNER_PX = 5;
const COUNTER_PX = 16;
const FINGER_PX = 24;

const board = new Board(battle.querySelector(".map-board"));

const readPoints = (text = "") =>
  words(text)
    .map((pair) => pair.split(",").map(Number))
    .filter((point) => point.length === 2 && point.every(Number.isFinite));
const placeOf = (unit) => readPoints(document.getElementById(`piece-${unit}`)?.dataset.at)[0];
const labelOf = (unit) => cardOf(unit).querySelector("strong").textContent;
const pointsField = () => orderForm()?.querySelector("[data-pointing=path], [data-pointing=spot]");
const goalField = () => orderForm()?.querySelector("[data-pointing=goal]");
const isPath = (field) => field?.dataset.pointing === "path";
const isChosen = (unit) => document.getElementById(`piece-${unit}`)?.matches(".is-chosen");
const mayDrag = (unit) => ["move", "deployment"].includes(standing().activity) && isReady(unit) && !isTool();

// Counters overlap when the map is small, so the nearest one is meant, not the topmost.
function unitAt(point, element) {
  const near = all("[data-unit]").map(({ dataset }) => [gap(readPoints(dataset.at)[0], point), dataset.unit]);
  const [away, unit] = near.sort((a, b) => a[0] - b[0])[0] ?? [];
  return element.closest(".map-counter")?.closest("[data-unit]") || away < COUNTER_PX * board.cmPerPx
    ? unit
    : undefined;
}

// Ramer-Douglas-Peucker, so that a shaky hand is not charged for turns.
function corners(points, tolerance) {
  const [first, last] = [points[0], points.at(-1)];
  const length = gap(first, last);
  const cross = (point) => (last[0] - first[0]) * (first[1] - point[1]) - (first[0] - point[0]) * (last[1] - first[1]);
  const aside = points.map((point) => (length ? Math.abs(cross(point)) / length : gap(point, first)));
  const widest = aside.indexOf(Math.max(...aside));
  if (aside[widest] <= tolerance) return [first, last];
  return [...corners(points.slice(0, widest + 1), tolerance).slice(0, -1), ...corners(points.slice(widest), tolerance)];
}

function tapInto(field, spot) {
  const kept = isPath(field) ? readPoints(field.value) : [];
  enter(field, pointsText([...kept, spot].slice(0, MOST_WAYPOINTS)));
  if ("atOnce" in field.form.dataset) field.form.requestSubmit();
}

function dropLastPoint() {
  const field = goalField()?.value ? goalField() : pointsField();
  if (field) enter(field, pointsText(readPoints(field.value).slice(0, -1)));
}

function pickNext() {
  const units = [words(standing().ready), all("[data-unit]").map(({ dataset }) => dataset.unit)].find(
    (ids) => ids.length,
  );
  const next = units?.[(units.indexOf(picked()[0]) + 1) % units.length];
  if (!next) return;
  board.reveal(placeOf(next) ?? board.cursor);
  board.say(labelOf(next));
  pick([next]);
}

// The drag in progress: its unit, the points that its path already had, and where the finger has been.
let trace = null;

const tracedPath = ({ kept, points }) =>
  pointsText([...kept, ...corners(points, CORNER_PX * board.cmPerPx).slice(1)].slice(0, MOST_WAYPOINTS));

function startMoving(unit) {
  const company = isChosen(unit) ? picked().filter((id) => id !== unit) : [];
  if (picked()[0] !== unit) pick([unit, ...company]);
  return { unit, kept: [], points: [placeOf(unit)] };
}

function finishDrag(drawn, spot) {
  const field = pointsField();
  if (standing().activity === "deployment") {
    if (field && isChosen(drawn.unit)) tapInto(field, spot);
    else give({ kind: "deploy", units: [drawn.unit], position: spot });
  } else if (isPath(field)) enter(field, tracedPath(drawn));
  else if (drawn.unit) {
    const go = String(new URLSearchParams({ pick: picked().join(" ") }));
    draftPath(drawn.unit, tracedPath(drawn), { title: `Move ${labelOf(drawn.unit)}`, go });
  }
}

board.tool = {
  tap(spot, element) {
    const [unit, field] = [unitAt(spot, element), goalField() ?? pointsField()];
    if (aimAt(unit)) return;
    if (field && !(mayDrag(unit) && !isChosen(unit))) tapInto(field, spot);
    else if (unit) choose(unit, { adding: false });
    else if (picked().length && !isTool() && !battle.querySelector("#order[inert]")) pick([]);
  },
  // A drag from a counter starts its path afresh; one from the end of the path carries it on.
  grab(spot, element) {
    const unit = unitAt(spot, element);
    const kept = isPath(pointsField()) ? readPoints(pointsField().value) : [];
    const fromTheEnd = kept.length ? gap(kept.at(-1), spot) : Infinity;
    if (mayDrag(unit) && gap(placeOf(unit), spot) < fromTheEnd) {
      trace = standing().activity === "move" ? startMoving(unit) : { unit, kept: [], points: [placeOf(unit)] };
    } else if (fromTheEnd < FINGER_PX * board.cmPerPx) trace = { kept, points: [kept.at(-1)] };
    return Boolean(trace);
  },
  drag(spot) {
    trace.points.push(spot);
    board.layer("ruler").replaceChildren(shape("polyline", { class: "map-course", points: pointsText(trace.points) }));
    if (isPath(pointsField())) enter(pointsField(), tracedPath(trace));
  },
  drop(spot) {
    const drawn = trace;
    this.abandon();
    finishDrag(drawn, spot);
  },
  abandon() {
    trace = null;
    board.layer("ruler").replaceChildren();
  },
  key({ key, ctrlKey, metaKey, altKey }) {
    if (key === "Enter" && (ctrlKey || metaKey)) battle.querySelector("#main-button:not([inert])")?.click();
    else if (ctrlKey || metaKey || altKey) return false;
    else if (key === "Backspace") dropLastPoint();
    else if (key === "Escape") battle.querySelector("[data-cancel]")?.click();
    else if (key === "n") pickNext();
    else return false;
    return true;
  },
};

// Every path that is not yet an order, and the point that the form names.
function sketch() {
  const layer = board.layer("draft");
  layer.replaceChildren();
  for (const [slot, { values }] of drafts) {
    const [start, goal] = [placeOf(words(slot)[1]), readPoints(values.to)[0]];
    if (goal) shape("path", { class: "map-goal", d: "M-5-5 5 5M5-5-5 5" }, pin(goal, layer));
    // The route to the goal that is being entered is the server's to draw.
    const way = readPoints(values.path || (slot === orderForm()?.dataset.slot ? "" : values.to));
    if (start && way.length) shape("polyline", { class: "map-course", points: pointsText([start, ...way]) }, layer);
  }
  const field = pointsField();
  const spot = field && !isPath(field) && !("atOnce" in field.form.dataset) && readPoints(field.value)[0];
  if (spot) shape("circle", { r: 9, class: "map-sketch" }, pin(spot, layer));
}

battle.addEventListener("click", ({ target }) => {
  if (target.closest("[data-drop-point]")) dropLastPoint();
  if (target.matches("[data-arcs]")) target.ariaPressed = target.ariaPressed !== "true";
  if (target.closest("[data-pick]")) board.root.scrollIntoView({ block: "nearest" });
});

function follow({ asked, isNew } = {}) {
  board.svg.classList.toggle("hides-zones", standing().activity !== "deployment");
  const place = placeOf(words(dock().dataset.chosen)[0]);
  if (!picked().length) board.frameCounters();
  else if (asked && isNew && place && !trace && !pointsField()?.value) {
    const reach = board.svg.querySelector(".map-within-some, .map-within")?.getBBox();
    if (reach) board.closeIn(reach);
    board.reveal(place);
  }
  sketch();
}

on("drafted", sketch);
on("drawn", follow);
follow();
