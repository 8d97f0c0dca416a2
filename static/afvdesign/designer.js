// Keeps the results, the address and the undo list in step with the form. Every figure comes from the server.
import {
  addRow, applyPatch, fieldNamed, form, readValues, removeRow, showMessages, showShape, step, writeValues,
} from "./design-form.js";

const byId = (id) => document.getElementById(id);
const [designer, token, unreadable] = ["designer", "design-token", "unreadable"].map(byId);
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

// Edits are counted, so that a reply to an earlier one is never taken for the latest.
let edits = 0;
let editsSent = 0;
// What made the latest edit: a field being typed in, "undo", "back", or null. A run of typing is one step.
let cause = null;
let lastCause = null;
const steps = [readValues()];
let position = 0;
const valuesAt = new Map();

function edited(by = null) {
  cause = by;
  edits += 1;
  token.dataset.stale = "";
  fieldNamed("tons").readOnly = fieldNamed("fit").checked;
  showUndo();
  htmx.trigger(form, "edited");
}

function addressFor(design, fit) {
  const address = new URL(location);
  address.searchParams.set("d", design);
  if (fit) address.searchParams.set("fit", "1");
  else address.searchParams.delete("fit");
  return address;
}

function placeKey() {
  const parameters = new URLSearchParams(location.search);
  return `${parameters.get("d")} ${parameters.get("fit")}`;
}

function showResults() {
  const state = JSON.parse(byId("summary").dataset.state);
  const fit = fieldNamed("fit").checked;
  fieldNamed("tons").readOnly = fit;
  if (fit) fieldNamed("tons").value = state.tons;
  showMessages({});
  showShape(state);
  unreadable.replaceChildren();
  designer.classList.remove("stale");
  token.value = state.token;
  delete token.dataset.stale;
  byId("copy-link").dataset.copy = `${byId("copy-link").dataset.address}?d=${state.token}`;
  document.title = `${state.name} · Hulldown`;
  remember(addressFor(state.token, fit));
}

function remember(address) {
  const values = readValues();
  const stillTyping = cause instanceof Element && cause === lastCause;
  if (cause !== "undo" && !same(values, steps[position])) {
    if (!stillTyping) position += 1;
    steps.splice(position, Infinity, values);
    lastCause = cause;
  }
  if (address.href !== location.href) {
    history[edits === 0 || stillTyping || cause === "back" ? "replaceState" : "pushState"](null, "", address);
  }
  valuesAt.set(placeKey(), values);
  showUndo();
}

function showUnreadable() {
  const messages = {};
  for (const item of unreadable.querySelectorAll("[data-field]")) {
    messages[item.dataset.field] = item.querySelector("span").textContent;
    const label = fieldNamed(item.dataset.field)?.labels[0];
    if (label) item.querySelector("button").textContent = label.textContent.trim();
  }
  showMessages(messages);
  designer.classList.add("stale");
  // On a phone the message would often be behind the bar of totals.
  byId(`${document.activeElement.name}-message`)?.scrollIntoView({ block: "nearest" });
}

form.addEventListener("htmx:configRequest", () => (editsSent = edits));
form.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (editsSent !== edits) return;
  if (detail.xhr.status === 200) {
    showResults();
    byId("announcement").textContent = byId("ticker").textContent;
    document.body.dispatchEvent(new CustomEvent("design-changed", { bubbles: true }));
  } else if (detail.xhr.status === 422) {
    showUnreadable();
  } else {
    unreadable.innerHTML =
      '<b>These results are stale:</b> the server did not answer. <button type="button" class="btn btn-link" data-retry>Try again</button>';
    designer.classList.add("stale");
  }
});

// Undo and redo

const isUnsettled = () => "stale" in token.dataset && !same(readValues(), steps[position]);

function showUndo() {
  byId("undo").disabled = position === 0 && !isUnsettled();
  byId("redo").disabled = position === steps.length - 1;
}

function travel(by) {
  // An entry that has not been read yet, or cannot be, is the first thing to undo.
  const to = by < 0 && isUnsettled() ? position : position + by;
  if (!steps[to]) return;
  position = to;
  lastCause = null;
  writeValues(steps[position]);
  edited("undo");
}

document.addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase();
  if (event.target.dataset?.least && (key === "arrowup" || key === "arrowdown")) {
    event.preventDefault();
    if (step(event.target, key === "arrowup" ? 1 : -1)) edited(event.target);
  }
  // A text box keeps its own undo.
  if (!(event.ctrlKey || event.metaKey) || event.target.matches("textarea, input[type=text]")) return;
  if (key === "z" || key === "y") {
    event.preventDefault();
    travel(key === "y" || event.shiftKey ? 1 : -1);
  }
});

// The results are some forty presses of Tab from the top of the form.
let leftField = null;
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  if (form.contains(event.target)) {
    leftField = event.target;
    (document.querySelector("[data-fix]") ?? byId("summary")).focus();
  } else {
    (leftField?.isConnected ? leftField : fieldNamed("name")).focus();
  }
});

// On a wide screen the bar of totals stands in for the summary once that has been scrolled away.
const side = document.querySelector(".designer-side");
side.addEventListener("scroll", () => side.classList.toggle("scrolled", side.scrollTop > byId("summary").offsetHeight));

// Back and Forward. Other parameters, such as the saved revision being edited, stay as they last were.
let otherParameters = location.search;
for (const name of ["pointerdown", "keydown", "htmx:afterSettle"]) {
  document.addEventListener(name, () => (otherParameters = location.search));
}
addEventListener("popstate", () => {
  const [values, arrived] = [valuesAt.get(placeKey()), new URLSearchParams(location.search)];
  if (!values) return location.reload();
  history.replaceState(null, "", location.pathname + otherParameters);
  history.replaceState(null, "", addressFor(arrived.get("d"), arrived.has("fit")));
  writeValues(values);
  edited("back");
});

// The form's own controls

form.addEventListener("input", ({ target }) => edited(target.matches("textarea, [type=text]") ? target : null));
form.addEventListener("focusout", () => (lastCause = cause = cause instanceof Element ? null : cause));
form.addEventListener("submit", (event) => event.preventDefault());

const actions = {
  "#undo": () => travel(-1),
  "#redo": () => travel(1),
  "[data-retry]": () => edited(),
  "[data-step]": (button) => step(button.parentElement.querySelector("input"), Number(button.dataset.step)) && edited(),
  "[data-add-row]": (button) => (addRow(button.closest("[data-rows]")), edited()),
  "[data-remove-row]": (button) => (removeRow(button.closest(".field-row")), edited()),
  "[data-fix]": (button) => {
    applyPatch(JSON.parse(button.dataset.fix));
    // The button is about to go, and the next Tab should reach the next fix.
    byId("summary").focus({ preventScroll: true });
    edited();
  },
  "[data-go-to-field]": (button) => fieldNamed(button.parentElement.dataset.field)?.focus(),
  "#to-worksheet": () => (byId("worksheet").scrollIntoView({ block: "start" }), byId("worksheet").focus({ preventScroll: true })),
  "#ticker": (link) => (form.querySelector(".is-invalid") ?? byId(link.hash.slice(1))).scrollIntoView({ block: "center" }),
};
document.addEventListener("click", (event) => {
  for (const [selector, act] of Object.entries(actions)) {
    const control = event.target.closest(selector);
    if (!control) continue;
    event.preventDefault();
    act(control);
  }
});

// Opening a file

const [openForm, openFile] = [byId("open-form"), byId("open-file")];
openForm.addEventListener("htmx:confirm", (event) => {
  if (openFile.files[0]?.size > Number(openFile.dataset.maxBytes)) {
    event.preventDefault();
    byId("open-refusal").textContent = "The file is larger than the limit of 1 MB.";
    openForm.reset();
  }
});
// Otherwise choosing the same file again, once mended, would do nothing.
openForm.addEventListener("htmx:afterRequest", () => openForm.reset());

showResults();
