// Opens a section's parts over the designer, priced for the design on the screen. The designer applies the choice.
const dialog = document.getElementById("parts");
const body = document.getElementById("parts-body");
const form = document.getElementById("design-form");

form.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-parts]");
  if (!button) return;
  const query = new URLSearchParams({
    section: button.dataset.parts,
    d: document.getElementById("design-token").value,
  });
  if (form.elements.fit.checked) query.set("fit", "1");
  htmx.trigger(body, "htmx:abort");
  dialog.onclose = () => {
    if (dialog.open) return;
    body.replaceChildren();
    button.focus({ preventScroll: true });
  };
  dialog.showModal();
  htmx.ajax("GET", `${dialog.dataset.address}?${query}`, { source: body, target: body }).catch(() => {});
});

// A failure is told in the banner, which the dialog would cover.
body.addEventListener("htmx:afterRequest", ({ detail }) => detail.successful || dialog.close());
// Undo and Back can change the design under the dialog.
form.addEventListener("live:state", ({ detail }) => detail.state === "fresh" || dialog.close());
dialog.addEventListener(
  "click",
  ({ target }) => (target === dialog || target.closest("[data-close]")) && dialog.close(),
);
