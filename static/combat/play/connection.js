// Asks for panels, sends orders and watches for news. Each reply holds the changes since the version that
// its request named, so only one is out at a time.
import { all, battle, dock, standing, tell, words } from "./page.js";

// Between polls that the server answers at once, as it does when it has no room to hold them.
// A slow pace stays under 1 MB an hour.
const PAUSE_MS = { lively: 1000, slow: 5000, hidden: 120_000 };
const LIVELY_FOR_MS = 180_000;

const { address } = battle.dataset;
const loader = document.getElementById("loader");
const poller = document.getElementById("poller");

// What the dock is to show, as its query. It runs ahead of the dock while a panel is on its way.
let wanted = dock().dataset.asked;
let wantedMeanwhile = false;
let order = null;
let load = null;

export const picked = () => words(new URLSearchParams(wanted).get("pick"));
export const isTool = () => new URLSearchParams(wanted).has("panel");

// Settling would put back the attributes that mark what is picked, and leave new forms dead for a moment.
Object.assign(htmx.config, { defaultSettleDelay: 0, attributesToSettle: [] });

const ended = (xhr) => new Promise((resolve) => xhr.addEventListener("loadend", () => resolve(xhr)));

function withQuery(path, query) {
  const extra = new URLSearchParams({ v: standing().version, shown: dock().dataset.identity });
  return `${address}${path}?${query}&${extra}`;
}

/** Resolves to the finished request. */
function get(source, path, options = {}) {
  return new Promise((resolve) => {
    const watch = ({ detail }) => resolve(ended(detail.xhr));
    source.addEventListener("htmx:beforeSend", watch, { once: true });
    htmx.ajax("GET", path, { source, target: source, swap: "none", ...options }).catch(() => {});
  });
}

function freeze(frozen) {
  for (const part of all("#order, #main-button")) part.inert = frozen;
}

function arrived(details) {
  freeze(false);
  wanted = dock().dataset.asked;
  if (location.search.slice(1) !== wanted) history.replaceState(null, "", location.pathname + (wanted && `?${wanted}`));
  tell("drawn", details);
}

async function loadPanel({ asked }) {
  const before = dock().dataset.identity;
  const mine = get(loader, withQuery("panel/", wanted));
  load = mine;
  await mine;
  if (load !== mine) return;
  load = null;
  arrived({ asked, isNew: dock().dataset.identity !== before });
}

/** Shows the panel with this query. */
export function show(query) {
  wanted = String(query);
  // Until the new panel comes, the old one must not be mistaken for it.
  freeze(true);
  tell("picked");
  if (order) wantedMeanwhile = true;
  else loadPanel({ asked: true });
}

export const pick = (ids) => show(new URLSearchParams(ids.length ? { pick: ids.join(" ") } : {}));

export async function quiet() {
  while (order || load) await (order ?? load).then(() => new Promise((resume) => setTimeout(resume)));
}

/** Gives an order that needs no form. */
export async function give(command) {
  await quiet();
  const values = { order: JSON.stringify(command) };
  htmx.ajax("POST", `${address}order/`, { source: loader, target: loader, swap: "none", values }).catch(() => {});
}

const isOrder = (path) => path.startsWith(`${address}order/`);

battle.addEventListener("htmx:confirm", (event) => {
  if (order && isOrder(event.detail.path)) event.preventDefault();
});

battle.addEventListener("htmx:configRequest", ({ detail }) => {
  const button = detail.triggeringEvent?.submitter;
  if (button?.name) detail.formData.set(button.name, button.value);
  if (isOrder(detail.path)) detail.path = withQuery("order/", dock().dataset.asked);
});

battle.addEventListener("htmx:beforeSend", async ({ detail: { xhr, requestConfig } }) => {
  if (!isOrder(requestConfig.path)) return;
  const [slot, before] = [requestConfig.elt.dataset.slot, dock().dataset.identity];
  if (load) htmx.trigger(loader, "htmx:abort");
  load = null;
  order = ended(xhr);
  battle.ariaBusy = "true";
  // The next tap starts a new pick, even if it comes before the reply.
  wanted = "";
  wantedMeanwhile = false;
  await order;
  order = null;
  battle.ariaBusy = null;
  const given = xhr.status === 200;
  if (given) tell("given", slot);
  if (given && wantedMeanwhile) show(wanted);
  else arrived({ asked: true, isNew: given || dock().dataset.identity !== before, refused: !given });
});

export async function showMoreOfTheLog(button) {
  const item = button.closest("li");
  await quiet();
  const query = new URLSearchParams({ v: standing().version, skip: all("#log > li").indexOf(item) });
  if (button.dataset.log === "whole") query.set("whole", "");
  if (item.isConnected) get(button, `${address}log/?${query}`, { target: item, swap: "outerHTML" });
}

let lastActive = Date.now();
let wake = () => {};

function pause() {
  if (document.hidden) return PAUSE_MS.hidden;
  return Date.now() - lastActive < LIVELY_FOR_MS ? PAUSE_MS.lively : PAUSE_MS.slow;
}

async function watch() {
  for (let started = Date.now(); ; ) {
    await new Promise((resume) => {
      wake = resume;
      setTimeout(resume, started + pause() - Date.now());
    });
    started = Date.now();
    const request = get(poller, `${address}poll/?v=${standing().version}${document.hidden ? "" : "&wait"}`);
    // A poll that waits for news does not make the page busy.
    poller.classList.remove("htmx-request");
    const { status, responseText } = await request;
    if (status === 404) return;
    await quiet();
    if (status === 200 && responseText !== standing().version) {
      const before = standing().version;
      await loadPanel({ asked: false });
      if (standing().version !== before) lastActive = Date.now();
    }
  }
}

for (const name of ["pointerdown", "keydown"]) {
  addEventListener(name, () => {
    if (pause() === PAUSE_MS.slow) wake();
    lastActive = Date.now();
  });
}
addEventListener("online", () => wake());
document.addEventListener("visibilitychange", () => document.hidden || wake());
watch();
