// Shows each change on the map as it comes, and plays what was missed to a seat that comes back.
import { fire, glide, posesIn } from "../maps/motion.js";
import { battle, on, standing } from "./page.js";

const SCENE_MS = 900;

const { address } = battle.dataset;
const svg = battle.querySelector(".map-svg");
const pieces = document.getElementById("pieces");
const addLayer = (name) => {
  pieces.insertAdjacentHTML("afterend", `<g data-layer="${name}"></g>`);
  return pieces.nextElementSibling;
};
const [shots, stage] = [addLayer("shots"), addLayer("film")];

// Storage may be refused, and then nothing counts as missed.
function remembered(version) {
  // Enough of the link to tell seats apart, and too little to open one.
  const name = `seen ${address.slice(-8)}`;
  try {
    const was = localStorage.getItem(name);
    localStorage.setItem(name, version);
    return Number(was ?? version);
  } catch {
    return version;
  }
}

let seen = Number(standing().version);
let poses = posesIn(pieces);
let moment = standing().moment;
let isBack = false;
let stop = () => {};

async function ask(query) {
  const reply = await fetch(`${address}film/?${new URLSearchParams(query)}`).catch(() => null);
  return (reply?.ok && (await reply.json().catch(() => null))) || {};
}

function stageScene(markup) {
  const before = posesIn(stage);
  stage.innerHTML = markup;
  // The real counters keep the names that the rest of the page goes by.
  for (const part of stage.querySelectorAll("[id]:not(.map-symbol)")) part.removeAttribute("id");
  for (const piece of stage.querySelectorAll("[data-unit]")) {
    piece.dataset.was = piece.dataset.unit;
    delete piece.dataset.unit;
  }
  return glide(before, posesIn(stage));
}

async function playMissed(since, until) {
  stop();
  const skipped = new AbortController();
  const { signal } = skipped;
  stop = () => skipped.abort();
  for (const name of ["pointerdown", "keydown"]) addEventListener(name, stop, { capture: true, signal });
  const { scenes } = await ask({ since, until, scenes: "" });
  if (signal.aborted || !scenes?.length) return skipped.abort();
  svg.insertAdjacentHTML(
    "afterend",
    `<p class="map-film"><span><small>While you were away</small> <b></b></span>
     <button type="button" class="btn btn-sm btn-secondary">Skip</button></p>`,
  );
  const banner = svg.nextElementSibling;
  banner.addEventListener("click", stop);
  svg.classList.add("is-filming");
  signal.addEventListener("abort", () => {
    // It stays under the finger until the tap is over, so that the tap reaches nothing else.
    setTimeout(() => banner.remove(), banner.matches(":hover") ? 300 : 0);
    svg.classList.remove("is-filming");
    for (const layer of [stage, shots]) layer.replaceChildren();
  });
  for (const scene of scenes) {
    if (signal.aborted) return;
    banner.querySelector("b").textContent = scene.title;
    const delay = stageScene(scene.pieces);
    const lasts = Math.max(SCENE_MS, delay + 300, fire(shots, scene.shots, { delay }));
    await new Promise((resume) => setTimeout(resume, lasts));
  }
  skipped.abort();
}

async function follow() {
  const [since, until] = [seen, Number(standing().version)];
  if (document.hidden || until === since) return;
  const [before, was, wasAway] = [poses, moment, isBack];
  [seen, poses, moment, isBack] = [until, posesIn(pieces), standing().moment, false];
  remembered(until);
  if (wasAway) return playMissed(since, until);
  stop();
  if (was.endsWith("deployment")) return;
  const arrive = performance.now() + glide(before, poses);
  const film = await ask({ since, until });
  fire(shots, film.shots, { delay: Math.max(arrive - performance.now(), 0) });
}

// A hidden page seldom asks for news, so what was missed may come just after it is shown.
const NEWS_MS = 3000;
let settling = null;
document.addEventListener("visibilitychange", () => {
  clearTimeout(settling);
  isBack = true;
  if (document.hidden) return;
  settling = setTimeout(() => (isBack = false), NEWS_MS);
  follow();
});
addEventListener("pointerdown", () => (isBack = false));
on("drawn", follow);

const lastTime = remembered(seen);
if (lastTime < seen) {
  [seen, isBack] = [lastTime, true];
  follow();
}
svg.dataset.film = "ready";
