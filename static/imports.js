for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    const zone = event.target.closest?.(".drop");
    if (!zone) return;
    event.preventDefault();
    zone.classList.toggle("over", name === "dragover");
    if (name === "drop" && event.dataTransfer.files.length) {
      const input = zone.querySelector("input");
      input.files = event.dataTransfer.files;
      input.form.requestSubmit();
    }
  });
}

const settingsOf = (column) =>
  new Map([...column.querySelectorAll("[data-setting]")].map((field) => [field.dataset.setting, field]));

function copyScale(source) {
  const from = settingsOf(source);
  for (const column of document.querySelectorAll(".column.rating")) {
    const to = settingsOf(column);
    const shared = [...to.keys()].filter((name) => name.startsWith("value ") && from.has(name));
    if (shared.length && to.has("checked") && from.has("checked")) to.get("checked").checked = from.get("checked").checked;
    for (const name of shared.length ? [...shared, "points", "first"] : []) {
      if (!to.get(name).disabled) to.get(name).value = from.get(name).value;
    }
  }
}

document.addEventListener("click", ({ target }) => {
  if ("copyScale" in target.dataset) copyScale(target.closest(".column"));
  if ("sameAs" in target.dataset) {
    for (const select of document.querySelectorAll(".match select")) select.value ||= select.dataset.likely;
  }
  if (!target.dataset.choose) return;
  for (const select of document.querySelectorAll("#unknown select")) {
    select.value ||= target.dataset.choose === "new" ? "new" : select.dataset.likely;
  }
  const unlisted = document.querySelector("#unknown [name=add_unlisted]");
  if (unlisted && target.dataset.choose === "new") unlisted.checked = true;
});
