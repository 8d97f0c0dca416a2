// Live forms: keeps results in step with their form, and lets nothing use them while they are not.
// A live element's data-state is "fresh", "waiting", "invalid" or "lost". See hulldown/core/live.py.
import { clearTrouble, showTrouble } from "./banner.js";
import { showFieldErrors } from "./field-errors.js";

const TYPING_PAUSE_MS = { shows: 120, saves: 400 };
const RETRY_MS = [1000, 2000, 4000, 8000];
const PATIENCE_MS = 5000;
const SAVE_STATUS = { fresh: "Saved", waiting: "Saving…", invalid: "Not saved", lost: "Not saved" };
const REFUSALS = {
  waiting: "Not done yet: the page is still waiting for Hulldown. Try again in a moment.",
  invalid: "Not done: correct the marked field first.",
  lost: "Not done: Hulldown has not answered your last change. Try again when the connection is back.",
  replaced: "Not done: the page changed meanwhile. Have a look, then try again.",
};
const NEEDS_FRESH = "[data-needs-fresh], [data-copy], [data-print], a[data-keep-query]";

const trackers = new WeakMap();
const allLive = () => [...document.querySelectorAll("[data-live]")];
const formOf = (live) => live.closest("form");
const saves = (live) => live.dataset.live === "saves";

function track(live) {
  if (!trackers.has(live)) trackers.set(live, { state: "fresh", edits: 0, sent: 0, failures: 0, inFlight: false });
  return trackers.get(live);
}

function enter(live, state) {
  track(live).state = state;
  live.dataset.state = state;
  const target = live.getAttribute("hx-target");
  const results = saves(live) ? null : target === "this" ? live : document.querySelector(target);
  // A reply that refuses the form holds messages, which are not out of date.
  results?.toggleAttribute("data-stale", state === "waiting" || state === "lost");
  if (saves(live)) {
    for (const status of formOf(live).querySelectorAll("[data-live-status]")) status.textContent = SAVE_STATUS[state];
  }
  live.dispatchEvent(new CustomEvent("live:state", { bubbles: true, detail: { state } }));
}

function send(live) {
  const tracker = track(live);
  clearTimeout(tracker.timer);
  // Saves go one at a time, so that they cannot overtake each other.
  if (tracker.inFlight || !live.isConnected) return;
  tracker.sent = tracker.edits;
  htmx.trigger(live, "live:send");
}

/** Says that a form's values have changed. Typing and choosing do this by themselves; scripts must call it. */
export function edited(form, { typing = false } = {}) {
  for (const live of allLive().filter((each) => formOf(each) === form)) {
    const tracker = track(live);
    tracker.edits += 1;
    if (!saves(live)) tracker.xhr?.abort();
    enter(live, "waiting");
    clearTimeout(tracker.timer);
    tracker.timer = setTimeout(send, typing ? TYPING_PAUSE_MS[live.dataset.live] : 0, live);
  }
}

function hurry(lives) {
  for (const live of lives) {
    if (track(live).state === "lost") enter(live, "waiting");
    if (track(live).state === "waiting") send(live);
  }
}

const firstNotFresh = (lives) =>
  lives.map((live) => (live.isConnected ? track(live).state : "fresh")).find((state) => state !== "fresh");

/** Waits a while for replies. Resolves to "fresh", or to the state that stands in the way. */
export function settled(lives = allLive()) {
  hurry(lives);
  return new Promise((resolve) => {
    const finish = () => {
      clearTimeout(timer);
      document.removeEventListener("live:state", check);
      resolve(firstNotFresh(lives) ?? "fresh");
    };
    const check = () => lives.some((live) => live.isConnected && track(live).state === "waiting") || finish();
    const timer = setTimeout(finish, PATIENCE_MS);
    document.addEventListener("live:state", check);
    check();
  });
}

function takeReply(live, xhr) {
  const holder = document.getElementById("live-reply");
  const { errors = {}, values = {} } = JSON.parse(holder.dataset.reply ?? "{}");
  delete holder.dataset.reply;
  const form = formOf(live);
  for (const [name, value] of Object.entries(values)) {
    const field = form.elements.namedItem(name);
    if (field) field.value = value;
  }
  if (track(live).sent !== track(live).edits) return;
  showFieldErrors(form, errors);
  if (errors.__all__ && saves(live)) showTrouble(errors.__all__, "live");
  else if (xhr.status < 400) clearTrouble("live");
  for (const link of document.querySelectorAll("a[data-keep-query]")) link.search = location.search;
  document.getElementById("announcer").textContent = document.querySelector("[data-summary]")?.textContent ?? "";
  enter(live, xhr.status < 400 ? "fresh" : "invalid");
}

function finished(live, xhr) {
  const tracker = track(live);
  Object.assign(tracker, { inFlight: false, xhr: null });
  if (!live.isConnected) return;
  const answered = (xhr.status >= 200 && xhr.status < 400) || [409, 422].includes(xhr.status);
  if (answered) {
    tracker.failures = 0;
    takeReply(live, xhr);
  }
  if (tracker.sent !== tracker.edits) {
    if (saves(live)) send(live);
  } else if (!answered) {
    enter(live, "lost");
    const mayPass = xhr.status === 0 || xhr.status === 429 || xhr.status > 500;
    if (mayPass) tracker.timer = setTimeout(send, RETRY_MS[tracker.failures++] ?? RETRY_MS.at(-1), live);
  }
}

document.addEventListener("htmx:beforeSend", ({ detail: { xhr, requestConfig } }) => {
  const live = requestConfig.elt;
  if (!("live" in live.dataset)) return;
  Object.assign(track(live), { inFlight: true, xhr });
  xhr.addEventListener("loadend", () => finished(live, xhr));
});

document.addEventListener("input", ({ target }) => {
  if (!target.form || target.closest("[data-not-live]")) return;
  edited(target.form, { typing: target.matches("textarea, input:not([type=checkbox], [type=radio], [type=file])") });
});

// Enter in a live form only hurries it. A button that names another address really submits.
document.addEventListener("submit", (event) => {
  if (!("live" in event.target.dataset) || event.submitter?.hasAttribute("formaction")) return;
  event.preventDefault();
  edited(event.target);
});

// A control that uses the results waits for them, or is refused. A plain link only waits, so that Back finds
// the page as it was left.
let awaited = null;
let released = null;
document.addEventListener(
  "click",
  async (event) => {
    const control = event.target.closest(`${NEEDS_FRESH}, a[href]:not([href^="#"], [target])`);
    if (!control || control === released) return;
    const strict = control.matches(NEEDS_FRESH);
    const named = control.dataset.needsFresh;
    const lives = named ? [...document.querySelectorAll(named)] : allLive();
    const state = firstNotFresh(lives);
    if (strict ? !state : state !== "waiting" || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (awaited === control) return;
    awaited = control;
    const { id, textContent, href } = control;
    const outcome = await settled(lives);
    if (awaited !== control) return;
    awaited = null;
    const now = control.isConnected ? control : id && document.getElementById(id);
    const isSame = now && now.textContent === textContent;
    if (strict && (outcome !== "fresh" || !isSame)) {
      showTrouble(REFUSALS[outcome === "fresh" ? "replaced" : outcome], "live");
    } else if (isSame) {
      released = now;
      now.click();
      released = null;
    } else {
      location.assign(href);
    }
  },
  true,
);

for (const name of ["online", "pageshow"]) addEventListener(name, () => hurry(allLive()));
// A phone gives no other warning that the page is about to go.
document.addEventListener("visibilitychange", () => hurry(allLive()));
addEventListener("beforeunload", (event) => {
  // Sent any later, a save would come after the next page had been drawn without it.
  hurry(allLive().filter(saves));
  if (firstNotFresh(allLive().filter(saves))) event.preventDefault();
});

for (const live of allLive()) {
  if (formOf(live).querySelector(".is-invalid")) track(live).state = "invalid";
  live.dataset.state = track(live).state;
}
