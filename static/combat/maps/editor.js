// The map editor. The page holds the map; after each change the server tidies, checks, saves and draws it.
import { ARROWS, Board, csrfHeaders, gap, oneAtATime, pin, pointsText, shape } from "./board.js";

const RETRY_MS = 2000;
const UNDO_STEPS = 100;

const editor = document.querySelector("[data-editor]");
const board = new Board(editor.querySelector(".map-board"));
const part = (name) => editor.querySelector(`[data-part=${name}]`);
const kindChosen = () => editor.querySelector("[name=tool]:checked");
const tableForm = part("table");
const featureForm = part("feature");

let saved = JSON.parse(document.getElementById("map-data").textContent);
let map = saved.map;
let [past, future] = [[], []];
let selected = -1;
let sketch = [];
let held = null;

function change(next, select = selected) {
  past = [...past.slice(-UNDO_STEPS), map];
  future = [];
  adopt(next, select);
}

function adopt(next, select) {
  map = next;
  selected = select < map.features.length ? select : -1;
  part("status").textContent = "Saving…";
  save();
}

const withFeature = (index, values) => ({ ...map, features: map.features.map((old, at) => (at === index ? { ...old, ...values } : old)) });

const save = oneAtATime(async () => {
  const sent = map;
  if (sent === saved.map) return redraw();
  let reply, answer;
  try {
    const body = JSON.stringify({ version: saved.version, map: sent });
    reply = await fetch(editor.dataset.saveUrl, { method: "POST", headers: csrfHeaders(), body });
    answer = await reply.text();
  } catch {
    part("status").textContent = "No connection. Your changes will be saved when it is back.";
    return void setTimeout(save, RETRY_MS);
  }
  part("problem").textContent = reply.ok ? "" : answer.slice(0, 400);
  if (reply.ok) {
    const resized = ["width", "height"].some((side) => sent[side] !== saved.map[side]);
    saved = JSON.parse(answer);
    board.layer("terrain").innerHTML = saved.svg;
    if (resized) board.resize(saved.map.width, saved.map.height);
  } else if (reply.status !== 422) {
    part("status").textContent = "Not saved.";
    return void (reply.status === 409 || setTimeout(save, RETRY_MS));
  }
  if (map !== sent) return;
  if (!reply.ok) past.pop();
  map = saved.map;
  redraw();
  if (!reply.ok) part("status").textContent = "That change was not made.";
});

function redraw() {
  part("status").textContent = "Saved.";
  document.querySelector("h1").textContent = map.name;
  fill(tableForm, map);
  part("list").replaceChildren(new Option("Nothing", -1), ...saved.labels.map((label, index) => new Option(label, index)));
  select(selected < map.features.length ? selected : -1);
}

function fill(form, values) {
  for (const field of form.elements) {
    if (!field.name || field === document.activeElement) continue;
    if (field.type === "checkbox") field.checked = values[field.name];
    else field.value = values[field.name] ?? "";
  }
}

function select(index) {
  selected = index;
  const feature = map.features[index];
  part("list").value = index;
  featureForm.hidden = !feature;
  if (feature) {
    const usual = editor.querySelector(`[name=tool][value=${feature.kind}]`).dataset.height;
    part("height").hidden = usual === "0";
    featureForm.elements.height_m.placeholder = usual;
    part("facing").hidden = feature.kind !== "hull_down";
    fill(featureForm, feature);
  }
  outline(feature?.points);
}

function outline(points) {
  const layer = board.layer("draft");
  layer.replaceChildren();
  const shown = sketch.length ? sketch : (points ?? []);
  const kind = sketch.length ? kindChosen().value : map.features[selected]?.kind;
  shape(kind === "road" ? "polyline" : "polygon", { class: "map-sketch", points: pointsText(shown) }, layer);
  if (!held?.freehand) {
    shown.forEach((point, index) => shape("circle", { r: 5, class: "map-handle", "data-corner": index }, pin(point, layer)));
  }
  part("sketching").hidden = !sketch.length || Boolean(held);
  part("undo").disabled = !past.length;
  part("redo").disabled = !future.length;
}

function finish(freehand = false) {
  const feature = { kind: kindChosen().value, points: sketch, sketch: freehand ? "freehand" : "corners" };
  sketch = [];
  if (feature.points.length) change({ ...map, features: [...map.features, feature] }, map.features.length);
}

function discard() {
  [sketch, held] = [[], null];
  select(selected);
}

// A feature slides as far as the table's edge and no further.
function slid(points, by) {
  const allowed = by.map((step, axis) => {
    const values = points.map((point) => point[axis]);
    return Math.min(Math.max(step, -Math.min(...values)), board.size[axis] - Math.max(...values));
  });
  return points.map((point) => board.onTable(point.map((value, axis) => value + allowed[axis])));
}

const featureUnder = (element) => Number(element.closest("[data-feature]")?.dataset.feature ?? -1);

const commands = {
  finish: () => finish(),
  discard,
  remove: () => selected >= 0 && change({ ...map, features: map.features.filter((_, index) => index !== selected) }, -1),
  undo: () => past.length && future.push(map) && adopt(past.pop(), -1),
  redo: () => future.length && past.push(map) && adopt(future.pop(), -1),
};

board.tool = {
  tap(point, element) {
    const kind = kindChosen().value;
    if (!kind) return select(featureUnder(element));
    const closes = [sketch[0], sketch.at(-1)].some((end) => end && gap(end, point) < Math.min(8 * board.cmPerPx, 0.99));
    if (!closes) sketch.push(point);
    if (kind === "hull_down" || (closes && sketch.length > 1)) finish();
    else outline();
  },
  grab(point, element) {
    const kind = kindChosen().value;
    const corner = element.dataset.corner;
    if (sketch.length) return false;
    if (corner) held = { corner: Number(corner) };
    else if (!kind && selected >= 0 && featureUnder(element) === selected) held = { from: point };
    else if (kind && kind !== "hull_down") [held, sketch] = [{ freehand: true }, [point]];
    return Boolean(held);
  },
  drag(point) {
    const points = map.features[selected]?.points;
    if (held.freehand) sketch.push(point);
    else if (held.from) held.points = slid(points, [point[0] - held.from[0], point[1] - held.from[1]]);
    else held.points = points.map((old, index) => (index === held.corner ? point : old));
    outline(held.points);
  },
  drop() {
    const { freehand, points } = held;
    held = null;
    if (freehand) finish(true);
    else change(withFeature(selected, { points }));
  },
  abandon: discard,
  key(event) {
    const nudge = event.altKey && selected >= 0 && ARROWS[event.key];
    const command = event.ctrlKey || event.metaKey
      ? { z: "undo", Z: "redo", y: "redo" }[event.key]
      : { f: "finish", Escape: "discard", Delete: "remove", Backspace: "remove" }[event.key];
    if (nudge) change(withFeature(selected, { points: slid(map.features[selected].points, nudge) }));
    else if (command) commands[command]();
    return Boolean(nudge || command);
  },
};

function valueOf(field) {
  if (field.type === "checkbox") return field.checked;
  return field.name === "name" || field.value.trim() ? field.value : null;
}

for (const [name, command] of Object.entries(commands)) part(name).addEventListener("click", command);
tableForm.addEventListener("change", ({ target }) => change({ ...map, [target.name]: valueOf(target) }));
featureForm.addEventListener("change", ({ target }) => change(withFeature(selected, { [target.name]: valueOf(target) })));
for (const form of [tableForm, featureForm]) form.addEventListener("submit", (event) => event.preventDefault());
part("list").addEventListener("change", ({ target }) => select(Number(target.value)));
part("tools").addEventListener("change", () => {
  board.giveBack();
  board.root.classList.toggle("is-drawing", Boolean(kindChosen().value));
  part("hint").textContent = kindChosen().dataset.hint;
  discard();
});
addEventListener("beforeunload", (event) => map !== saved.map && event.preventDefault());
redraw();
