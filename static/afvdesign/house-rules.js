// A chart of a rule set's draft. The live form does the saving; this only leads to a box.

function goTo(box) {
  if (!box) return;
  box.focus({ preventScroll: true });
  box.select?.();
  box.scrollIntoView({ block: "center" });
}

goTo(document.getElementById(location.hash.slice(1)));
document.getElementById("show-fault").addEventListener("click", () => goTo(document.querySelector(".is-invalid")));
document.getElementById("go-to-row")?.addEventListener("change", ({ target }) => {
  document.getElementById(target.value)?.scrollIntoView({ block: "center" });
  target.value = "";
});
