// Distances can be read and typed in metres, or in centimetres on the table. The server understands both.
(() => {
  const METRES_IN_A_CM = 50;
  const chosen = () => (/(?:^|; )measure=cm/.test(document.cookie) ? "cm" : "m");
  const isBare = (text) => /^\s*\d*[.,]?\d+\s*$/.test(text);
  const inUnit = (metres, unit) => (unit === "cm" ? Number((metres / METRES_IN_A_CM).toFixed(2)) : metres);

  function show() {
    const unit = chosen();
    for (const name of document.querySelectorAll("[data-unit-name]")) name.textContent = unit;
    for (const name of document.querySelectorAll("[data-other-unit-name]")) {
      name.textContent = unit === "m" ? "cm" : "metres";
    }
    for (const length of document.querySelectorAll("[data-length]")) {
      length.textContent = `${inUnit(Number(length.dataset.length), unit).toLocaleString("en")} ${unit}`;
    }
    // Only a box whose label names its unit can change it. It keeps the one that it was first shown in.
    for (const name of document.querySelectorAll("label [data-unit-name]")) {
      const input = name.closest("label").control;
      if (!input.dataset.metres && input.value) input.value = inUnit(Number(input.value), unit);
      name.textContent = input.dataset.metres ||= unit;
    }
  }

  document.addEventListener("htmx:configRequest", ({ detail }) => {
    for (const input of detail.elt.closest("form")?.querySelectorAll("[data-metres=cm]") ?? []) {
      if (isBare(input.value)) detail.formData.set(input.name, `${input.value.trim().replace(",", ".")}cm`);
    }
  });

  document.addEventListener("click", ({ target }) => {
    if (target.closest("[data-switch-unit]")) {
      document.cookie = `measure=${chosen() === "m" ? "cm" : "m"}; path=/; max-age=31536000; samesite=lax`;
      show();
    }
    const full = target.closest("[data-full-move]");
    if (full) {
      const input = full.form.querySelector("[data-metres]");
      input.value = inUnit(Number(full.dataset.fullMove), input.dataset.metres);
      input.dispatchEvent(new Event("input", { bubbles: true }));
    }
  });

  document.addEventListener("htmx:afterSwap", show);
  show();
})();
