// What is filled in on one of the workbench's Add tabs is kept while another is shown, until it is added.
import { edited } from "../hulldown/live.js";

const workbench = document.getElementById("workbench");
// By the form's address, and then by the field's id.
const entered = new Map();
const addForm = () => workbench.querySelector("form:has(#units-preview)");
const isTick = (field) => field.matches("[type=checkbox], [type=radio]");

workbench.addEventListener("input", ({ target: field }) => {
  if (field.form !== addForm()) return;
  const address = field.form.getAttribute("action");
  entered.set(address, { ...entered.get(address), [field.id]: isTick(field) ? field.checked : field.value });
});

// htmx puts back the new elements' own attributes as it settles, so this waits for that.
workbench.addEventListener("htmx:afterSettle", ({ target, detail }) => {
  const form = addForm();
  if (target !== workbench || !form) return;
  const address = form.getAttribute("action");
  if (detail.requestConfig.verb === "post" && detail.requestConfig.path === address) {
    if (detail.xhr.status < 400) entered.delete(address);
    return;
  }
  for (const [id, value] of Object.entries(entered.get(address) ?? {})) {
    const field = form.elements.namedItem(id);
    const isGone = !field || (field.options && ![...field.options].some((option) => option.value === value));
    if (isGone) continue;
    field[isTick(field) ? "checked" : "value"] = value;
    field.closest("details")?.setAttribute("open", "");
  }
  if (entered.has(address)) edited(form);
});
