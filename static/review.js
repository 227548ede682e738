// One key for each decision. Keys are read by their place on the keyboard, so they work with a Greek layout too.
(() => {
  const cards = [...document.querySelectorAll(".sentence")];
  let current = null;
  let sent = false;

  function choose(card, focus) {
    current?.classList.remove("current");
    current = card;
    card?.classList.add("current");
    if (!focus || !card) return;
    card.focus({ preventScroll: true });
    card.scrollIntoView({ block: "nearest" });
  }

  // A key must not decide a sentence that the reviewer has scrolled away from.
  function isInView(card) {
    const { top, bottom } = (card.querySelector("[lang]") ?? card).getBoundingClientRect();
    return bottom > pinned.getBoundingClientRect().bottom && top < window.innerHeight;
  }

  // The page opens at the reviewer's place, far below where messages are put.
  const pinned = document.querySelector(".pinned");
  pinned.prepend(...document.querySelectorAll("main > p.notice[role]"));
  document.documentElement.style.setProperty("--pinned", `${pinned.offsetHeight}px`);

  const place = Number(location.hash.replace("#card-", "")) || 0;
  const placed = [...document.querySelectorAll('[id^="card-"]')].slice(0, place).pop();
  choose(cards.includes(placed) ? placed : cards[0], Boolean(placed));
  placed?.scrollIntoView();
  for (const card of cards) card.addEventListener("focusin", () => choose(card, false));
  for (const summary of document.querySelectorAll(".refer > summary")) {
    summary.addEventListener("click", (event) => {
      // Opened here, so that the box has the focus before the next key is pressed.
      event.preventDefault();
      const form = summary.parentElement;
      form.open = !form.open;
      if (form.open) form.querySelector("[name=office]").focus();
    });
  }
  // A second key press while the page reloads would decide the same sentence again.
  document.addEventListener("submit", (event) => { sent = !event.defaultPrevented; });
  pinned.addEventListener("submit", ({ target }) => {
    target.elements.shown_place.value = cards.indexOf(current) + 1 || "";
  });
  window.addEventListener("pageshow", () => { sent = false; });

  document.addEventListener("keydown", (event) => {
    const typing = event.target.closest("input:not([type=checkbox]), select, textarea, .labels, .refer form, .ticked");
    if (typing && event.key === "Escape") current?.focus();
    if (sent || typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.code.replace(/^(Key|Digit|Numpad)/, "").toLowerCase();
    const words = current ? [...current.querySelectorAll(".words button")] : [];
    const word = words.indexOf(event.target);
    const step = { arrowright: 1, arrowleft: -1 }[key];
    const selector = `[data-key="${CSS.escape(key)}"]`;
    const button = current?.querySelector(selector) ?? document.querySelector(`.last-step ${selector}`);

    if (key === "j" || key === "k") choose(cards[cards.indexOf(current) + (key === "j" ? 1 : -1)] ?? current, true);
    else if (key === "m" && words.length) words[0].focus();
    else if (step && word >= 0) words.at((word + step) % words.length).focus();
    else if (button && current?.contains(button) && !isInView(current)) choose(current, true);
    else if (button) button.click();
    else return;
    event.preventDefault();
  });
})();
