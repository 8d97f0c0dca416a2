// The designer's rival and range are chosen again after a reload, or when this tab opens another design.
(() => {
  const KEY = "hulldown-rival";

  function remember({ elements: { rival, range_m: range } }) {
    sessionStorage.setItem(KEY, JSON.stringify([rival.value, rival.selectedOptions[0]?.text, range.value]));
  }

  function recall(form) {
    const { rival, range_m: range } = form.elements;
    const [id, name, metres] = JSON.parse(sessionStorage.getItem(KEY)) ?? [rival.value, "", range.value];
    if (id === rival.value && metres === range.value) return;
    if (![...rival.options].some(({ value }) => value === id)) rival.add(new Option(name, id));
    [rival.value, range.value] = [id, metres];
    form.requestSubmit();
  }

  document.addEventListener("input", ({ target }) => target.closest(".rival-slot form") && remember(target.form));
  document.addEventListener("htmx:load", ({ target }) => {
    if (target.matches(".rival-slot > section")) recall(target.querySelector("form"));
  });
})();
