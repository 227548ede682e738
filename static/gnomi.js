// <button data-confirm="Sure?"> asks first; <input type="checkbox" data-select-all="name"> ticks its form's boxes.
document.addEventListener("click", (event) => {
  const asking = event.target.closest("[data-confirm]");
  if (asking && !window.confirm(asking.dataset.confirm)) event.preventDefault();
});

document.addEventListener("change", ({ target }) => {
  if (!target.dataset.selectAll) return;
  for (const box of target.form.elements) {
    if (box.name === target.dataset.selectAll && !box.disabled) box.checked = target.checked;
  }
});
