const units = JSON.parse(document.getElementById("units").textContent);
const add = document.querySelector("[data-add-event]");
const nextHidden = () => document.querySelector(".event[hidden]");

// Names the amount for what it counts: hours, hits or levels.
function labelAmount(line) {
  const unit = units[line.querySelector("select").value];
  const amount = line.querySelector("[name^=amount]");
  amount.labels[0].textContent = unit ? `${unit[0].toUpperCase()}${unit.slice(1)}s` : "How much";
  amount.parentElement.hidden = !unit && !amount.value;
}

for (const line of document.querySelectorAll(".event")) {
  labelAmount(line);
  line.querySelector("select").addEventListener("input", () => labelAmount(line));
}

add.hidden = !nextHidden();
add.addEventListener("click", () => {
  const line = nextHidden();
  line.hidden = false;
  line.querySelector("select").focus();
  add.hidden = !nextHidden();
});
