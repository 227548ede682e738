// Select2 hides each labelled drop-down behind controls of its own, which screen readers find unnamed.
window.addEventListener("load", () => {
  for (const select of document.querySelectorAll("select.admin-autocomplete")) {
    const name = select.labels[0]?.textContent ?? "";
    for (const control of select.nextElementSibling?.querySelectorAll("[role=combobox], [role=textbox], input") ?? []) {
      control.removeAttribute("aria-labelledby");
      control.setAttribute("aria-label", name);
    }
  }
});
