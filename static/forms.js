// What holds for every form: a double click sends it once, and a text that is too long is not cut short.
(() => {
  const { tooLong, address } = document.currentScript.dataset;
  // This page answers a form. Back, a reload and a login must lead to a page, and not send that form again.
  if (address) history.replaceState(null, "", address);
  // A form that is answered with a file leaves its page standing, and may be wanted again.
  const PAUSE = 4000;
  let sentAt = new WeakMap();
  window.addEventListener("pageshow", () => { sentAt = new WeakMap(); });

  // If the next page arrives between the two clicks, the second would press whatever stands in that place.
  document.addEventListener("click", (event) => {
    const button = event.target.closest("button, input[type=submit]");
    if (event.detail < 2 || button?.type !== "submit" || !button.form) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }, true);

  window.addEventListener("submit", (event) => {
    const form = event.target;
    if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
    const last = sentAt.get(form);
    if (last && last.by === event.submitter && Date.now() - last.at < PAUSE) event.preventDefault();
    else sentAt.set(form, { by: event.submitter, at: Date.now() });
  });

  // With `maxlength`, a browser drops the end of a pasted text without a word.
  function measure({ target: field }) {
    if (field.maxLength > 0) {
      field.dataset.limit = field.maxLength;
      field.removeAttribute("maxlength");
    }
    const { limit } = field.dataset ?? {};
    if (!limit) return;
    const { length } = [...field.value.trim()];
    field.setCustomValidity(length > limit ? tooLong.replace("{length}", length).replace("{limit}", limit) : "");
  }
  for (const name of ["focusin", "input"]) document.addEventListener(name, measure);
})();
