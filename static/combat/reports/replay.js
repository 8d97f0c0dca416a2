import { edited } from "../../hulldown/live.js";
import { Board } from "../maps/board.js";
import { fire, glide, posesIn } from "../maps/motion.js";

const FRAME_MS = 1200;

const board = new Board(document.querySelector(".map-board"));
const form = document.getElementById("replay");
const { step, back, on, play, counted_by: countedBy } = form.elements;
let timer = null;

function show() {
  const frame = document.querySelector("#frame [data-step]");
  step.max = frame.dataset.steps;
  step.value = frame.dataset.step;
  countedBy.value = frame.dataset.role;
  const [pieces, shots] = document.importNode(frame.querySelector("template").content, true).children;
  const layer = board.layer("pieces");
  const before = posesIn(layer);
  layer.replaceChildren(...pieces.children);
  fire(layer, shots.innerHTML, { delay: glide(before, posesIn(layer)), stay: true });
  board.frameCounters();
  board.svg.classList.toggle("hides-zones", !("deploying" in frame.dataset));
  if (step.value === step.max) pause();
}

function move(by) {
  step.value = Number(step.value) + by;
  edited(form);
  return true;
}

function pause() {
  clearInterval(timer);
  timer = null;
  play.ariaPressed = "false";
  play.classList.remove("active");
}

form.addEventListener("live:state", ({ detail }) => {
  if (detail.state === "fresh") show();
  if (detail.state === "lost") pause();
});
back.addEventListener("click", () => move(-1));
on.addEventListener("click", () => move(1));
play.addEventListener("click", () => {
  if (timer) return pause();
  timer = setInterval(() => form.dataset.state === "fresh" && move(1), FRAME_MS);
  play.ariaPressed = "true";
  play.classList.add("active");
});
board.tool = { key: ({ key }) => (key === "," && move(-1)) || (key === "." && move(1)) };
show();
