// Half-entered orders. Each is kept until it is given, cancelled or outlived, whatever the dock shows meanwhile.
import { edited } from "../../hulldown/live.js";
import { all, battle, dock, isReady, on, orderForm, standing, tell, words } from "./page.js";

const STORE = `drafts ${battle.dataset.address}`;
const NEEDS_A_READY_UNIT = ["move", "fire", "declare_fire"];

// By the slot of its form.
export const drafts = new Map(stored());

function stored() {
  try {
    return JSON.parse(sessionStorage.getItem(STORE)) ?? [];
  } catch {
    return [];
  }
}

function save() {
  try {
    sessionStorage.setItem(STORE, JSON.stringify([...drafts]));
  } catch {
    // They are then kept only while the page stays open.
  }
  list();
  tell("drafted");
}

const isTick = (field) => field.type === "checkbox";
const keyOf = (field) => (isTick(field) ? `${field.name}=${field.value}` : field.name);

function isAsDrawn(field) {
  if (isTick(field) || field.type === "radio") return field.checked === field.defaultChecked;
  if (!field.options) return field.value === field.defaultValue;
  return field.value === ([...field.options].find((option) => option.defaultSelected) ?? field.options[0]).value;
}

function draftOf(form) {
  const draft = drafts.get(form.dataset.slot);
  const measure = form.elements.measure.value;
  return draft?.about === form.dataset.about && (draft.measure ?? measure) === measure ? draft : undefined;
}

function describe(form) {
  const { about, title, forThisPhase } = form.dataset;
  const { asked, chosen } = dock().dataset;
  const moment = forThisPhase === undefined ? "" : standing().moment;
  return { about, title, moment, go: asked, units: words(chosen), measure: form.elements.measure.value };
}

battle.addEventListener("input", ({ target: field }) => {
  const form = field.form;
  if (form?.id !== "order" || !form.dataset.slot || "atOnce" in form.dataset) return;
  const values = draftOf(form)?.values ?? {};
  if (isAsDrawn(field)) delete values[keyOf(field)];
  else values[keyOf(field)] = isTick(field) ? field.checked : field.value;
  if (Object.keys(values).length) drafts.set(form.dataset.slot, { ...describe(form), values });
  else drafts.delete(form.dataset.slot);
  save();
});

/** For a drag that ends before its unit's form has come. */
export function draftPath(unit, path, { title, go }) {
  const values = { ...drafts.get(`move ${unit}`)?.values, to: "", path };
  drafts.set(`move ${unit}`, { about: "", title, go, moment: standing().moment, units: [unit], values });
  save();
  restore();
}

export function discard(slot) {
  drafts.delete(slot);
  save();
}

function restore({ unfold } = {}) {
  const form = orderForm();
  const draft = form && draftOf(form);
  if (!draft) return;
  Object.assign(draft, describe(form));
  for (const field of all("input:not([type=hidden]), select", form)) {
    const value = draft.values[keyOf(field)];
    if (value === undefined) continue;
    if (isTick(field)) field.checked = value;
    else if (field.type === "radio") field.checked = field.value === value;
    else if (field.value !== value) field.value = value;
    if (unfold && !field.dataset.pointing) field.closest("details")?.setAttribute("open", "");
  }
  edited(form);
}

/** Strikes out what the latest preview rules out. What is chosen is left, or it would not be sent. */
function bar() {
  const form = orderForm();
  const barred = JSON.parse(form?.querySelector("[data-barred]")?.dataset.barred ?? "{}");
  for (const [name, reasons] of Object.entries(barred)) {
    // "more.*.target" is that column of every row. Its reasons are against adding one, so a filled row has none.
    const [list, column] = name.split("*");
    const named = column ? `[name^="${list}"][name$="${column}"]` : `[name="${name}"]`;
    for (const choice of all(`select${named} option, [type=radio]${named}`, form)) {
      const isFree = choice.selected || choice.checked || (column && choice.parentElement.value);
      const reason = isFree ? "" : (reasons[choice.value] ?? "");
      choice.disabled = Boolean(reason);
      if (choice.matches("option")) choice.label = reason ? `${choice.text}: ${reason}` : choice.text;
      else choice.closest("label").title = reason;
    }
  }
}

function isOutlived(slot, { moment, units }) {
  if (!moment) return false;
  const needsAUnit = NEEDS_A_READY_UNIT.includes(words(slot)[0]) && !("waiting" in standing());
  return moment !== standing().moment || (needsAUnit && !units.some(isReady));
}

function list() {
  const form = orderForm();
  const others = [...drafts].filter(([, draft]) => !form || draft !== draftOf(form));
  const buttons = others.map(([, { title, go }]) => {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: title });
    button.className = "btn btn-outline-secondary";
    Object.assign(button.dataset, { go, once: "" });
    return button;
  });
  document.getElementById("drafts").replaceChildren(...(buttons.length ? ["Not given yet:", ...buttons] : []));
  const ending = battle.querySelector("[data-ends-phase]");
  const lost = [...drafts.values()].filter((draft) => draft.moment).map((draft) => draft.title);
  if (ending?.dataset.endsPhase) lost.push(ending.dataset.endsPhase);
  if (ending && lost.length) {
    ending.dataset.ask = `Filled in, but not given:\n\n${lost.join("\n")}\n\nEnd the phase without it?`;
  } else ending?.removeAttribute("data-ask");
}

function refresh({ isNew }) {
  for (const [slot, draft] of drafts) if (isOutlived(slot, draft)) drafts.delete(slot);
  restore({ unfold: isNew });
  bar();
  save();
}

// An update is merged into the dock. What is unfolded stays so, and a preview waits for its own refresh.
Idiomorph.defaults.ignoreActiveValue = true;
Object.assign(Idiomorph.defaults.callbacks, {
  beforeAttributeUpdated: (name) => name !== "open",
  beforeNodeMorphed: (node) => node.id !== "preview" || !draftOf(node.closest("form")),
});

battle.addEventListener("live:state", bar);
on("given", discard);
on("drawn", refresh);
refresh({ isNew: true });
