// Select2 hides each labelled drop-down behind controls of its own, which screen readers find unnamed.
window.django?.jQuery(() => {
  for (const select of document.querySelectorAll("select.admin-autocomplete")) {
    const name = select.labels[0]?.textContent ?? "";
    const box = select.nextElementSibling;
    box.querySelector("ul")?.setAttribute("role", "presentation");
    for (const control of box.querySelectorAll("[role=combobox], [role=textbox], input")) {
      control.removeAttribute("aria-labelledby");
      control.setAttribute("aria-label", name);
    }
  }
});
