// What buttons, links and fields do alike on every page.
import { showTrouble } from "./banner.js";

const DOUBLE_TAP_MS = 450;

// A quick reply can put another button under the finger, so the spot is covered until a double tap is over.
document.addEventListener(
  "click",
  ({ target, detail, clientX, clientY }) => {
    const button = target.closest("button[type=submit], form button:not([type]), [hx-post]:not(form), [data-once]");
    if (!button || detail === 0 || button.matches("[data-repeats], [data-live]")) return;
    const shield = Object.assign(document.createElement("div"), { className: "tap-shield" });
    Object.assign(shield.style, { left: `${clientX}px`, top: `${clientY}px` });
    shield.addEventListener("mousedown", (event) => event.preventDefault());
    document.body.append(shield);
    setTimeout(() => shield.remove(), DOUBLE_TAP_MS);
  },
  true,
);

document.addEventListener(
  "submit",
  (event) => {
    const question = event.submitter?.dataset.ask ?? event.target.dataset.ask;
    if (!question || confirm(question)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  },
  true,
);

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Over plain HTTP there is no clipboard API.
    const box = Object.assign(document.createElement("textarea"), { value: text, readOnly: true });
    box.className = "visually-hidden";
    // Nothing outside an open dialog can be selected.
    (document.querySelector("dialog[open]") ?? document.body).append(box);
    box.focus({ preventScroll: true });
    box.select();
    const copied = document.execCommand("copy");
    box.remove();
    return copied;
  }
}

document.addEventListener("click", async ({ target }) => {
  if (target.closest("[data-print]")) print();
  const button = target.closest("[data-copy]");
  if (!button) return;
  button.dataset.label ??= button.textContent;
  button.textContent = (await copy(button.dataset.copy)) ? "Copied" : "Not copied: tap again";
  button.focus();
  setTimeout(() => button.replaceChildren(button.dataset.label), 2000);
});

// Pages keep their state in the address, so where to come back to is known only at the click.
document.addEventListener("click", ({ target }) => {
  const link = target.closest("a[data-return-here]");
  if (link && !location.pathname.startsWith("/club/")) {
    link.search = new URLSearchParams({ next: location.pathname + location.search });
  }
});

document.addEventListener("focusin", ({ target }) => target.matches("[data-select-on-focus]") && target.select());

// A note such as "Saved" or "Copied" is true only until the next edit.
document.addEventListener("input", () => {
  for (const note of document.querySelectorAll("[data-until-edit]")) note.dataset.untilEdit = "over";
  for (const button of document.querySelectorAll("[data-copy][data-label]")) {
    button.textContent = button.dataset.label;
  }
});

// A browser reports no change when a mended file of the same name is chosen again.
document.addEventListener("click", ({ target }) => {
  if (target.matches("input[type=file]")) target.value = "";
});

document.addEventListener(
  "input",
  (event) => {
    const { files, dataset } = event.target;
    if (!files || !dataset.maxBytes || [...files].every((file) => file.size <= Number(dataset.maxBytes))) return;
    const megabytes = dataset.maxBytes / (dataset.maxBytes % 2 ** 20 ? 10 ** 6 : 2 ** 20);
    showTrouble(`That file is larger than the limit of ${megabytes} MB.`, "file");
    event.target.value = "";
    event.stopImmediatePropagation();
  },
  true,
);

// On Back, WebKit resets what is marked autocomplete="off". So what is on the screen becomes the default.
addEventListener("pagehide", () => {
  for (const field of document.querySelectorAll("input, textarea, option")) {
    if (field.matches("option")) field.defaultSelected = field.selected;
    else if (field.matches("[type=checkbox], [type=radio]")) field.defaultChecked = field.checked;
    else if (!field.matches("[type=password], [type=file]")) field.defaultValue = field.value;
  }
});

for (const link of document.querySelectorAll(".site-header a.nav-link")) {
  if (location.pathname.startsWith(link.pathname) && link.pathname !== "/club/") link.ariaCurrent = "page";
}

document.querySelector("[data-opens-menu]")?.addEventListener("click", ({ currentTarget }) => {
  currentTarget.ariaExpanded = document.getElementById("site-menu").classList.toggle("show");
});

// The game's words explain themselves. What that takes is fetched only once somebody is using the page.
if (document.querySelector("[data-explained]")) {
  const terms = () => import("../combat/learn/terms.js");
  for (const sign of ["pointerover", "keydown"]) {
    addEventListener(sign, () => terms().catch(() => {}), { once: true, capture: true });
  }
  document.addEventListener("click", async ({ target }) => {
    if (!target.closest("[data-words]")) return;
    (await terms().catch(() => showTrouble("The words could not be fetched. Reload the page.", "words")))?.showAll();
  });
}
