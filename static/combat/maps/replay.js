import { Board, oneAtATime } from "./board.js";

const FRAME_MS = 1200;

const board = new Board(document.querySelector(".map-board"));
const form = document.querySelector("[data-replay]");
const { step, count, back, on, play, as: viewpoint } = form.elements;
const heading = form.querySelector("[data-heading]");
// Each role counts only the steps that it saw, so the slider's number belongs to one of them.
let countedBy = viewpoint.value;
let timer = null;

const show = oneAtATime(async () => {
  const asked = { as: viewpoint.value, from: countedBy, step: step.value };
  let frame;
  try {
    frame = await (await fetch(`${form.dataset.replay}?${new URLSearchParams(asked)}`)).json();
  } catch {
    heading.textContent = "That step could not be fetched. Check the connection, or reload.";
    return pause();
  }
  step.max = frame.steps;
  if (step.value === asked.step || countedBy !== asked.as) step.value = frame.step;
  countedBy = asked.as;
  count.value = `${frame.step} of ${frame.steps}`;
  heading.textContent = frame.title;
  board.layer("pieces").innerHTML = frame.pieces;
  board.frameCounters();
  board.svg.classList.toggle("hides-zones", !frame.deploying);
  form.querySelector("[data-lines]").replaceChildren(...frame.lines.map((text) => Object.assign(document.createElement("li"), { textContent: text })));
  if (frame.step === frame.steps) pause();
});

function move(by) {
  step.value = Number(step.value) + by;
  show();
  return true;
}

function pause() {
  clearInterval(timer);
  timer = null;
  play.ariaPressed = "false";
  play.classList.remove("active");
}

form.addEventListener("input", show);
back.addEventListener("click", () => move(-1));
on.addEventListener("click", () => move(1));
play.addEventListener("click", () => {
  if (timer) return pause();
  timer = setInterval(() => move(1), FRAME_MS);
  play.ariaPressed = "true";
  play.classList.add("active");
});
board.tool = { key: ({ key }) => (key === "," && move(-1)) || (key === "." && move(1)) };
show();
