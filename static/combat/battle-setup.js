// The set-up page saves as it is typed. It names the fields that it has touched, so that it never
// writes old values over what another tab has saved.
(() => {
  const form = document.getElementById("settings");
  const touched = new Set(form.elements.touched.value.split(" "));

  for (const type of ["input", "change"]) {
    form.addEventListener(
      type,
      ({ target }) => {
        touched.add(target.name);
        form.elements.touched.value = [...touched].join(" ");
      },
      true,
    );
  }

  document.addEventListener("htmx:afterSettle", () => {
    const invalid = [...document.querySelectorAll("[data-invalid]")].map((line) => line.dataset.invalid);
    for (const field of form.elements) field.classList.toggle("is-invalid", invalid.includes(field.name));
    for (const option of document.querySelectorAll("#id_add-platoon option:is([value=a], [value=b])")) {
      option.textContent = `A new platoon of ${form.elements[option.value].value}`;
    }
  });
})();
