// Keeps a battle's page up to date. The server sends it as named parts, and only changed parts are redrawn.
import { csrfHeaders, oneAtATime } from "./board.js";

const POLL_MS = 700;
const PATIENCE_MS = 6000;
const ORDER_PATIENCE_MS = 30000;
const LOST = "Connection lost. Trying again; what you have entered is kept.";
const UNSURE = "That order may not have arrived. Check the log, then give it again if need be.";

// The server has said why it will not answer.
class TurnedAway extends Error {}

// A form is known by its hidden fields, which say what the order is and whom it is for.
function nameOf(field) {
  const form = [...(field.form?.querySelectorAll("[type=hidden]") ?? [])].map((hidden) => hidden.value);
  return [...form, field.name, field.matches("[type=checkbox], [type=radio]") && field.value].join("/");
}

// Redraws an element, keeping the focus, what is unfolded and whatever has been entered.
function morph(element, html) {
  const edited = [...element.querySelectorAll("[data-edited]")].map((field) => [nameOf(field), field.value, field.checked]);
  const callbacks = { beforeAttributeUpdated: (name) => name !== "open" };
  Idiomorph.morph(element, html, { morphStyle: "innerHTML", ignoreActiveValue: true, callbacks });
  for (const field of element.querySelectorAll("input, select, textarea")) {
    const [name, value, checked] = edited.find(([name]) => name === nameOf(field)) ?? [];
    if (!name) continue;
    if (field.value !== value) field.value = value;
    if (checked !== undefined) field.checked = checked;
    field.dataset.edited = "";
  }
}

export class Live extends EventTarget {
  // What the dock is asked to show: `selected`, and perhaps `tool` and `step`.
  asking = {};
  #drawn = new Map();
  #sending = false;
  #behind = false;
  #gone = false;
  #turnedAway = "";
  #requests = 0;

  constructor(root, shown) {
    super();
    this.root = root;
    this.shown = shown;
    root.addEventListener("input", ({ target }) => (target.dataset.edited = ""));
    document.addEventListener("visibilitychange", this.#check);
    addEventListener("online", this.#check);
  }

  async watch() {
    while (!this.#gone) {
      await new Promise((resume) => setTimeout(resume, POLL_MS));
      await this.#check();
    }
  }

  #check = oneAtATime(async () => {
    if (this.#sending || this.#gone) return;
    const changed = this.#behind || (await this.#trying(async () => (await this.#ask(`poll/?v=${this.shown.version}`)).status !== 204));
    if (changed && !this.#sending) await this.#refresh();
  });

  #refresh = oneAtATime(async () => {
    const [request, asked] = [++this.#requests, this.asking];
    const answer = await this.#json(`parts/?${new URLSearchParams(asked)}`);
    // An answer that was overtaken by an order, or by another choice, is out of date already.
    this.#behind = !answer || request !== this.#requests || this.#sending;
    if (!this.#behind && asked === this.asking) this.#adopt(answer);
  });

  show(asking) {
    this.asking = asking;
    return this.#refresh();
  }

  // What an order would do, or null if the server cannot be reached.
  preview(fields) {
    return this.#json("preview/", fields);
  }

  // Each order names the version that it was made against, so one that is sent twice counts once.
  async send(fields) {
    if (this.#sending) return;
    this.#sending = true;
    this.#requests++;
    this.root.ariaBusy = "true";
    fields.set("version", this.shown.version);
    const asked = this.asking;
    const answer = await this.#json(`order/?${new URLSearchParams(asked)}`, fields, ORDER_PATIENCE_MS);
    this.#sending = false;
    this.root.ariaBusy = null;
    if (answer && asked !== this.asking) return this.#refresh();
    if (answer && !answer.refusal) this.asking = { selected: answer.selected.join(" ") };
    if (answer) this.#adopt(answer, !answer.refusal);
    document.getElementById("refusal").textContent = answer ? (answer.refusal ?? "") : this.#turnedAway || UNSURE;
  }

  #adopt(answer, ordered = false) {
    const fresh = ordered || answer.panel !== this.shown.panel;
    const hadFocus = Boolean(document.activeElement.closest("#dock"));
    this.shown = answer;
    for (const [name, html] of Object.entries(answer.parts)) {
      const element = this.root.querySelector(`[data-part=${name}]`);
      const anew = fresh && name === "orders";
      if (this.#drawn.get(name) === html && !anew) continue;
      this.#drawn.set(name, html);
      if (anew || element instanceof SVGElement) element.innerHTML = html;
      else morph(element, html);
    }
    this.dispatchEvent(new CustomEvent("drawn", { detail: { fresh, lostFocus: fresh && hadFocus } }));
  }

  #json(...request) {
    return this.#trying(async () => (await this.#ask(...request)).json());
  }

  async #ask(path, body, patience = PATIENCE_MS) {
    const options = { method: body ? "POST" : "GET", body, headers: csrfHeaders(), cache: "no-store" };
    const reply = await fetch(this.root.dataset.address + path, { ...options, signal: AbortSignal.timeout?.(patience) });
    this.#gone ||= reply.status === 404;
    const explained = reply.status >= 400 && reply.headers.get("Content-Type")?.startsWith("text/plain");
    if (explained) throw new TurnedAway(await reply.text());
    if (!reply.ok && ![409, 422].includes(reply.status)) throw new Error(`error ${reply.status}`);
    return reply;
  }

  async #trying(work) {
    const notice = document.getElementById("connection");
    try {
      const result = await work();
      notice.hidden = !this.#gone;
      return result;
    } catch (error) {
      this.#turnedAway = error instanceof TurnedAway ? error.message : "";
      notice.textContent = this.#turnedAway || LOST;
      notice.hidden = false;
      return null;
    }
  }
}
