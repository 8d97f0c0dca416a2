// A double tap on a form that creates something sends it once.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!("once" in form.dataset)) return;
  if (event.timeStamp - Number(form.dataset.sent ?? -Infinity) < 2000) event.preventDefault();
  else form.dataset.sent = event.timeStamp;
});

document.addEventListener("click", ({ target }) => target.closest("[data-print-report]") && print());
