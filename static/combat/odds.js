// Only the results are redrawn, so a field must drop its own mark once it is being mended.
document.addEventListener("input", ({ target }) => {
  target.classList.remove("is-invalid");
  target.removeAttribute("aria-invalid");
});

// A side of a duel is a library vehicle or a pasted link, so choosing one clears the other.
document.addEventListener("input", ({ target }) => {
  const side = target.closest("[data-duel-side]");
  if (!side) return;
  const vehicle = side.querySelector(".vehicle-picker select");
  const link = side.querySelector("[name$=_design]");
  if (target === vehicle) link.value = "";
  else if (target === link) vehicle.value = "";
  else return;
  vehicle.options[0].text = link.value ? "The design in the link" : "Choose a vehicle";
  side.querySelector("[name$=_weapon]").value = "";
}, true);
