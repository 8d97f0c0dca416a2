// Hides the coach and brings it back. The choice lasts for this battle, in this tab.
const button = document.querySelector(".coach button");
const key = `coach hidden ${location.pathname}`;

function show(shown) {
  button.ariaExpanded = shown;
  button.textContent = shown ? "Hide coach" : "Show coach";
}

button.addEventListener("click", () => {
  const shown = button.ariaExpanded !== "true";
  show(shown);
  sessionStorage.setItem(key, shown ? "" : "yes");
});
show(!sessionStorage.getItem(key));
