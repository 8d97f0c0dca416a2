// The map's viewport: pan, zoom, a keyboard crosshair and the ruler. Coordinates are table centimetres.
//
// A page gives the board a tool, any of whose methods may be missing:
//   tap(point, element)    a click, a tap, or Enter at the crosshair
//   grab(point, element)   a drag begins; return true to take it, or the map pans
//   drag(point), drop(point), abandon()
//   key(event)             return true if it was used
const SVG = "http://www.w3.org/2000/svg";
const TAP_SLOP_PX = 6;
const CLOSEST_PX_PER_CM = 80;
const FAR_CM_PER_PX = 0.2;
const FRAMED_CM_PER_PX = 0.15;
const CLOSE_CM_PER_PX = 0.04;
const FRAME_MARGIN_PX = 120;
const TAPPABLE_PX = 200;
const PHONE_PX = 500;
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const gap = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
export const pointsText = (points) => points.map((point) => point.join(",")).join(" ");

export function shape(name, attributes, parent) {
  const element = document.createElementNS(SVG, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  parent?.append(element);
  return element;
}

// A group that keeps its size on the screen at any zoom; its contents are measured in pixels.
export function pin(point, parent, attributes = {}) {
  const place = shape("g", { transform: `translate(${point})`, ...attributes }, parent);
  return shape("g", { class: "map-pin" }, place);
}

export class Board {
  tool = {};
  #borrowed = null;
  #pointers = new Map();
  #gesture = null;
  #fitted = true;
  // Once someone has panned or zoomed, the view is theirs.
  #steered = false;

  constructor(root) {
    this.root = root;
    this.svg = root.querySelector("svg.map-svg");
    this.resize(Number(root.dataset.width), Number(root.dataset.height));
    new ResizeObserver(() => {
      if (this.#fitted) this.fit();
      else this.#show();
      this.frameCounters();
    }).observe(this.svg);
    import("./labels.js").then(({ keepLabelsApart }) => keepLabelsApart(this));
    const listen = (name, handler) => this.svg.addEventListener(name, handler.bind(this), { passive: false });
    listen("pointerdown", this.#down);
    listen("pointermove", this.#move);
    listen("pointerup", this.#up);
    listen("pointercancel", this.#up);
    listen("keydown", this.#key);
    listen("wheel", (event) => {
      event.preventDefault();
      this.zoom(2 ** clamp(-event.deltaY / (event.deltaMode ? 10 : 300), -1, 1), this.#at(event));
    });
    const buttons = {
      in: () => this.zoom(1.5),
      out: () => this.zoom(1 / 1.5),
      fit: () => this.#showAll(),
      ruler: () => this.#toggleRuler(),
    };
    for (const button of root.querySelectorAll("[data-board]"))
      button.addEventListener("click", buttons[button.dataset.board]);
    document.addEventListener("click", ({ target }) => {
      const id = target.closest("[data-pick-point]")?.dataset.pickPoint;
      if (id) this.#pickFor(document.getElementById(id));
    });
  }

  // <button data-pick-point="ID"> puts the next point tapped into the input with that id, as "x,y".
  #pickFor(field) {
    const tap = (point) => {
      field.value = pointsText([point]);
      field.dispatchEvent(new Event("input", { bubbles: true }));
      this.giveBack();
      this.layer("ruler").replaceChildren();
      shape("circle", { r: 5 }, pin(point, this.layer("ruler"), { "data-picked": "" }));
      (field.form?.querySelector(`[data-pick-point="${field.id}"]`) ?? field).focus();
    };
    this.borrow({ tap }, "Tap the point on the map.");
    this.svg.focus({ preventScroll: true });
    this.root.scrollIntoView({ block: "nearest" });
  }

  get #active() {
    return this.#borrowed ?? this.tool;
  }

  layer(name) {
    return this.svg.querySelector(`[data-layer=${name}]`);
  }

  say(text) {
    this.root.querySelector(".map-readout").textContent = text;
  }

  resize(width, height) {
    this.size = [width, height];
    this.cursor = [width / 2, height / 2];
    this.fit();
  }

  fit() {
    const middle = this.size.map((side) => side / 2);
    this.#look(middle, this.#widest(), true);
  }

  zoom(factor, about = this.svg.matches(":focus-visible") ? this.cursor : this.middle) {
    const next = clamp(this.cmPerPx / factor, Math.min(1 / CLOSEST_PX_PER_CM, this.#widest()), this.#widest());
    this.middle = this.middle.map((value, axis) => about[axis] + ((value - about[axis]) * next) / this.cmPerPx);
    this.cmPerPx = next;
    [this.#fitted, this.#steered] = [false, true];
    this.#show();
  }

  // Puts the crosshair on a point, and pans only as far as is needed to see it.
  reveal(point) {
    this.cursor = this.onTable(point);
    const reach = this.#room(16).map((px) => (px / 2) * this.cmPerPx);
    const middle = this.#seenMiddle().map((value, axis) =>
      clamp(value, this.cursor[axis] - reach[axis], this.cursor[axis] + reach[axis]),
    );
    this.#look(middle, this.cmPerPx, this.#fitted);
  }

  // Moves the view only if this box is partly out of it, or too small to tap within.
  closeIn({ x, y, width, height }) {
    const [room, sides, middle] = [this.#room(FRAME_MARGIN_PX / 2), [width, height], [x + width / 2, y + height / 2]];
    const whole = Math.max(...sides.map((side, axis) => side / room[axis]));
    const tappable = Math.max(Math.max(...sides) / TAPPABLE_PX, CLOSE_CM_PER_PX);
    const cmPerPx = Math.min(this.cmPerPx > tappable * 1.5 ? tappable : this.cmPerPx, this.#widest());
    const scale = this.#steered ? cmPerPx : Math.min(Math.max(cmPerPx, whole), this.#widest());
    const slack = sides.map((side, axis) => Math.max(room[axis] * scale - side, 0) / 2);
    const seen = this.#seenMiddle();
    const next = seen.map((value, axis) => clamp(value, middle[axis] - slack[axis], middle[axis] + slack[axis]));
    if (scale !== this.cmPerPx) this.#look(this.#keptOnTable(middle, scale), scale);
    else if (gap(next, seen) && !this.#fitted) this.#look(next, scale);
  }

  // On a small screen the whole table is too far to tell counters apart, so this fills it with the part in use.
  frameCounters() {
    const marks = [...this.svg.querySelectorAll("[data-unit], .map-objective, .coach-mark")];
    if (this.#steered || this.#pointers.size || this.#borrowed || !marks.length) return;
    const points = marks.map((mark) =>
      mark
        .getAttribute("transform")
        .match(/-?[\d.]+/g)
        .map(Number),
    );
    const spans = [0, 1].map((axis) => [Math.min, Math.max].map((end) => end(...points.map((point) => point[axis]))));
    const [room, whole] = [this.#room(FRAME_MARGIN_PX), this.#room(0)];
    const filling = Math.min(FRAMED_CM_PER_PX, ...this.size.map((side, axis) => side / whole[axis]));
    const wanted = Math.max(filling, ...spans.map(([low, high], axis) => (high - low) / room[axis]));
    if (this.#widest() <= Math.max(wanted, whole[0] < PHONE_PX ? 0 : FAR_CM_PER_PX)) return this.fit();
    const middle = spans.map(([low, high]) => (low + high) / 2);
    this.#look(this.#keptOnTable(middle, wanted), wanted);
  }

  // Pixels at the foot of the map that something may lie over.
  get #covered() {
    return Number.parseFloat(getComputedStyle(this.root).scrollPaddingBottom) || 0;
  }

  #room(margin) {
    return [this.svg.clientWidth, this.svg.clientHeight - this.#covered].map((px) => Math.max(px - margin, 50));
  }

  #seenMiddle() {
    return [this.middle[0], this.middle[1] - (this.#covered / 2) * this.cmPerPx];
  }

  // The nearest middle that shows no more than a margin beyond the table's edges.
  #keptOnTable(middle, cmPerPx) {
    return this.#room(FRAME_MARGIN_PX * 0.75).map((px, axis) => {
      const reach = Math.min(px * cmPerPx, this.size[axis]) / 2;
      return clamp(middle[axis], reach, this.size[axis] - reach);
    });
  }

  #look([x, y], cmPerPx, fitted = false) {
    this.middle = [x, y + (this.#covered / 2) * cmPerPx];
    this.cmPerPx = cmPerPx;
    this.#fitted = fitted;
    this.#show();
  }

  onTable(point) {
    return point.map((value, axis) => Math.round(clamp(value, 0, this.size[axis]) * 100) / 100);
  }

  // Lends the board to another tool until `giveBack`.
  borrow(tool, hint) {
    this.giveBack();
    this.#borrowed = tool;
    this.root.classList.add("is-pointing");
    this.say(hint);
  }

  giveBack() {
    if (!this.#borrowed) return;
    this.#borrowed.end?.();
    this.#borrowed = null;
    this.root.classList.remove("is-pointing");
    this.say("");
  }

  #showAll() {
    this.#steered = true;
    this.fit();
  }

  #widest() {
    const [width, height] = this.#room(20);
    return Math.max(this.size[0] / width, this.size[1] / height);
  }

  #show() {
    this.middle = this.middle.map((value, axis) => clamp(value, 0, this.size[axis]));
    const [width, height] = [this.svg.clientWidth || 1, this.svg.clientHeight || 1].map((px) => px * this.cmPerPx);
    this.svg.setAttribute(
      "viewBox",
      [this.middle[0] - width / 2, this.middle[1] - height / 2, width, height].join(" "),
    );
    this.svg.style.setProperty("--px", this.cmPerPx);
    // Counters are about two centimetres long, within what a finger can hit and an eye can read.
    this.svg.style.setProperty("--counter", clamp(0.07 / this.cmPerPx, 0.68, 1.6) * this.cmPerPx);
    this.svg.classList.toggle("is-far", this.cmPerPx > FAR_CM_PER_PX);
    this.layer("cursor").setAttribute("transform", `translate(${this.cursor})`);
    const cm = [1, 2, 5, 10, 20, 40, 100, 200].find((length) => length / this.cmPerPx >= 56) ?? 400;
    const bar = this.root.querySelector(".map-scale");
    bar.style.width = `${cm / this.cmPerPx}px`;
    bar.textContent = `${cm} cm`;
  }

  #at({ clientX, clientY }) {
    const box = this.svg.getBoundingClientRect();
    const offset = [clientX - box.left - box.width / 2, clientY - box.top - box.height / 2];
    return this.middle.map((value, axis) => value + offset[axis] * this.cmPerPx);
  }

  #down(event) {
    if (event.button > 1) return;
    this.svg.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, [event.clientX, event.clientY]);
    if (this.#pointers.size > 1 || event.button === 1) {
      if (this.#gesture?.kind === "tool") this.#active.abandon?.();
      this.#gesture = { kind: "pan" };
    } else {
      const point = this.onTable(this.#at(event));
      this.#gesture = { kind: "tap", from: [event.clientX, event.clientY], point, element: event.target };
    }
  }

  #move(event) {
    const before = this.#pointers.get(event.pointerId);
    if (!before) return;
    const now = [event.clientX, event.clientY];
    const gesture = this.#gesture;
    if (gesture.kind === "tap") {
      if (gap(now, gesture.from) < TAP_SLOP_PX) return;
      gesture.kind = this.#active.grab?.(gesture.point, gesture.element) ? "tool" : "pan";
    }
    this.#pointers.set(event.pointerId, now);
    if (gesture.kind === "tool") return this.#active.drag?.(this.onTable(this.#at(event)));
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other && gap(before, other) > 0) {
      const [clientX, clientY] = before.map((value, axis) => (value + other[axis]) / 2);
      this.zoom(gap(now, other) / gap(before, other), this.#at({ clientX, clientY }));
    }
    const share = other ? 0.5 : 1;
    this.middle = this.middle.map((value, axis) => value - (now[axis] - before[axis]) * share * this.cmPerPx);
    [this.#fitted, this.#steered] = [false, true];
    this.#show();
  }

  #up(event) {
    if (!this.#pointers.delete(event.pointerId)) return;
    const { kind, point, element } = this.#gesture;
    if (event.type === "pointercancel") return kind === "tool" && this.#active.abandon?.();
    if (kind === "tap") this.#active.tap?.(point, element);
    if (kind === "tool") this.#active.drop?.(this.onTable(this.#at(event)));
  }

  #key(event) {
    if (this.#active.key?.(event)) return event.preventDefault();
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const actions = {
      "+": () => this.zoom(1.5),
      "=": () => this.zoom(1.5),
      "-": () => this.zoom(1 / 1.5),
      0: () => this.#showAll(),
      r: () => this.#toggleRuler(),
      Escape: () => this.giveBack(),
      Enter: () => this.#tapAtCursor(),
      " ": () => this.#tapAtCursor(),
    };
    const arrow = ARROWS[event.key];
    if (arrow) {
      const step = (this.cmPerPx < 0.05 ? 0.25 : 1) * (event.shiftKey ? 10 : 1);
      this.reveal(this.cursor.map((value, axis) => value + arrow[axis] * step));
      this.say(`Crosshair at ${this.cursor.join(", ")}`);
    } else if (actions[event.key]) actions[event.key]();
    else return;
    event.preventDefault();
  }

  #tapAtCursor() {
    const { x, y } = new DOMPoint(...this.cursor).matrixTransform(this.svg.getScreenCTM());
    this.#active.tap?.([...this.cursor], document.elementFromPoint(x, y) ?? this.svg);
  }

  #toggleRuler() {
    const button = this.root.querySelector("[data-board=ruler]");
    if (button.ariaPressed === "true") return this.giveBack();
    this.borrow(ruler(this, button), "Drag the ruler, or tap its two ends.");
    button.ariaPressed = "true";
  }
}

// The server measures, since range on the grid and line of sight are rules.
function ruler(board, button) {
  const layer = board.layer("ruler");
  let ends = [];
  const readout = board.root.querySelector(".map-readout");
  function measure() {
    if (ends.length < 2) return htmx.trigger(readout, "htmx:abort");
    const request = { source: readout, target: readout, values: { line: pointsText(ends) } };
    htmx.ajax("GET", board.root.dataset.measureUrl, request).catch(() => {});
  }
  function lay(...points) {
    ends = points;
    layer.replaceChildren();
    shape("polyline", { points: pointsText(ends) }, layer);
    for (const end of ends) shape("circle", { r: 4 }, pin(end, layer));
    measure();
    return true;
  }
  return {
    tap: (point) => (ends.length === 1 ? lay(ends[0], point) : lay(point)),
    grab: (point) => lay(point),
    drag: (point) => lay(ends[0], point),
    end() {
      lay();
      button.ariaPressed = "false";
    },
  };
}
