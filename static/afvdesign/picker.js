// The vehicle picker's search box. Listeners are on the document, so pickers may come and go.

const pickerOf = (element) => element.closest?.(".vehicle-picker");
const isSearchBox = (element) => pickerOf(element) && element.matches("input[type=search]");

function row(tag, text) {
  const element = document.createElement(tag);
  element.className = "list-group-item py-1";
  element.textContent = text;
  return element;
}

function choice({ id, label }) {
  const button = row("button", label);
  button.type = "button";
  button.value = id;
  button.classList.add("list-group-item-action");
  return button;
}

async function search(box) {
  const picker = pickerOf(box);
  const words = box.value;
  let rows = [];
  if (words.trim()) {
    try {
      const reply = await fetch(`${picker.dataset.vehicleSearch}?${new URLSearchParams({ q: words })}`);
      const { vehicles, more } = await reply.json();
      rows = vehicles.map(choice);
      if (more) rows.push(row("div", "There are more: type another word."));
      if (!rows.length) rows = [row("div", "No vehicle matches.")];
    } catch {
      rows = [row("div", "The library did not answer. Try again.")];
    }
  }
  if (box.value === words) picker.querySelector(".list-group").replaceChildren(...rows);
}

function choose(button) {
  const picker = pickerOf(button);
  const select = picker.querySelector("select");
  if (![...select.options].some((option) => option.value === button.value)) {
    select.options[0].after(new Option(button.textContent, button.value));
  }
  select.value = button.value;
  picker.querySelector("input").value = "";
  picker.querySelector(".list-group").replaceChildren();
  select.focus();
  for (const kind of ["input", "change"]) select.dispatchEvent(new Event(kind, { bubbles: true }));
}

// Typing a search is not a change to the form around it, so these events stop here.
let timer;
for (const kind of ["input", "change"]) {
  document.addEventListener(kind, (event) => {
    if (!isSearchBox(event.target)) return;
    event.stopPropagation();
    if (kind !== "input") return;
    clearTimeout(timer);
    timer = setTimeout(search, 150, event.target);
  }, true);
}

document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !isSearchBox(event.target)) return;
  event.preventDefault();
  pickerOf(event.target).querySelector("button")?.focus();
});

document.addEventListener("click", (event) => {
  if (pickerOf(event.target) && event.target.matches("button")) choose(event.target);
});
