// The vehicle picker's search box and its prices. Listeners are on the document, so pickers may come and go.

const pickerOf = (element) => element.closest?.(".vehicle-picker");
const isSearchBox = (element) => pickerOf(element) && element.matches("input[type=search]");

function choose(button) {
  const picker = pickerOf(button);
  const select = picker.querySelector("select");
  if (![...select.options].some((option) => option.value === button.value)) {
    select.options[0].after(new Option(button.textContent, button.value));
  }
  select.value = button.value;
  picker.querySelector("input").value = "";
  htmx.trigger(picker.querySelector("input"), "htmx:abort");
  picker.querySelector(".list-group").replaceChildren();
  select.focus();
  for (const kind of ["input", "change"]) select.dispatchEvent(new Event(kind, { bubbles: true }));
}

// The field of the picker's form that decides the rules, and so the prices.
const followedBy = (picker) => picker.querySelector("select").form?.elements.namedItem(picker.dataset.follows ?? "");
const sentBy = (field) => (field.type === "checkbox" && !field.checked ? "" : field.value);
const listedIn = (form) => [...form.querySelectorAll('.vehicle-picker option:not([value=""])')];

// One request serves all the form's pickers. Until it is answered they show no price, and never an old one.
function reprice(picker) {
  const { form } = followedBy(picker);
  for (const option of listedIn(form)) option.text = option.text.replace(/^(.*\)), Cr\d.*$/, "$1");
  for (const box of form.querySelectorAll(".vehicle-picker input")) {
    if (box.value) htmx.trigger(box, "reprice");
  }
  htmx.trigger(picker.querySelector(".new-prices"), "reprice");
}

document.addEventListener("change", ({ target }) => {
  const picker = target.form?.querySelector(".vehicle-picker[data-follows]");
  if (picker && followedBy(picker) === target) reprice(picker);
});
// Going back, a browser may restore a choice that the page was not drawn with.
addEventListener("pageshow", () =>
  setTimeout(() => {
    const picker = document.querySelector(".vehicle-picker[data-follows]");
    const field = picker && followedBy(picker);
    const option = field?.selectedOptions?.[0];
    if (option ? !option.defaultSelected : field?.checked !== field?.defaultChecked) reprice(picker);
  }),
);
document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (!target.matches(".new-prices")) return;
  const labels = new Map([...target.children].map((found) => [found.value, found.textContent]));
  for (const option of listedIn(target.closest("form"))) option.text = labels.get(option.value) ?? option.text;
  target.replaceChildren();
});

// The box has no name, so that the form around it does not send it.
document.addEventListener("htmx:configRequest", ({ detail: { elt, formData } }) => {
  const picker = pickerOf(elt);
  if (!picker) return;
  if (isSearchBox(elt)) formData.set("q", elt.value);
  else formData.set("listed", [...new Set(listedIn(elt.closest("form")).map(({ value }) => value))].join());
  // A form that has no choice to offer leaves the field out.
  const field = followedBy(picker);
  if (picker.dataset.follows) formData.set(picker.dataset.follows, field ? sentBy(field) : picker.dataset.drawnFor);
});
// A picker that a script has copied into the page is new to htmx.
document.addEventListener("focusin", ({ target }) => isSearchBox(target) && htmx.process(target));
// Typing a search is not a change to the form around it.
document.addEventListener("change", (event) => isSearchBox(event.target) && event.stopPropagation(), true);

document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !isSearchBox(event.target)) return;
  event.preventDefault();
  pickerOf(event.target).querySelector("button")?.focus();
});

document.addEventListener("click", (event) => {
  if (pickerOf(event.target) && event.target.matches("button")) choose(event.target);
});
