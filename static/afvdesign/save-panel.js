// Ties the save panel to the designer: it saves only what is on screen, and the address follows each save.
import { keepDraft } from "./visitor-draft.js";

const panel = document.getElementById("save-panel");
const token = () => document.getElementById("design-token");
const isStale = () => token().hasAttribute("data-stale");
const PATIENCE_MS = 3000;

function say(text) {
  const status = panel.querySelector("[data-save-status]");
  if (status) status.textContent = text;
}

document.body.addEventListener("design-changed", () => {
  if (!panel.dataset.member) keepDraft(token().value);
  else if (token().value !== panel.dataset.savedToken) say("There are unsaved changes.");
  else say("Saved.");
});

panel.addEventListener("htmx:confirm", async (event) => {
  if (!isStale()) return;
  event.preventDefault();
  const giveUp = Date.now() + PATIENCE_MS;
  while (isStale() && Date.now() < giveUp) await new Promise((wake) => setTimeout(wake, 50));
  if (isStale()) say("Not saved: the figures are out of date. Correct the marked field, then save again.");
  else event.detail.issueRequest(true);
});

panel.addEventListener("htmx:afterSettle", () => {
  const form = panel.querySelector("form[data-saved]");
  if (!form) return panel.querySelector("[data-save-trouble]")?.focus();
  panel.dataset.savedToken = form.dataset.saved;
  if (token().value !== form.dataset.saved) say("There are unsaved changes.");
  const address = new URL(location);
  for (const name of ["vehicle", "revision"]) address.searchParams.set(name, form.elements[name].value);
  history.replaceState(history.state, "", address);
});
