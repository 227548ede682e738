// What a person enters in a form stays in their tab until the server has accepted that form, and comes back into it
// after a refusal, a login, Back, a reload or the saving of another form. apps/accounts/submissions/ is the other half.
//
// A form is known by its address, its hidden fields (or with neither, its first box) and its first button, and a field
// by its name. Hidden fields that only say what the page showed are left out, since they change when a colleague saves.
(() => {
  const words = document.currentScript.dataset;
  const STORE = "drafts";
  const VOLATILE = /^(csrfmiddlewaretoken|draft|version|shown.*)$/;
  const NEVER_KEPT = ["hidden", "password", "file", "submit", "button", "reset", "fieldset", "output"];

  // {form: {name, page, sent, fields: {field: {value, was, isText}}}}, where `was` is the value that it was entered over.
  let drafts = {};
  function load() {
    const stored = JSON.parse(sessionStorage.getItem(STORE));
    drafts = stored?.user === words.user ? stored.drafts : {};
  }
  const store = () => sessionStorage.setItem(STORE, JSON.stringify({ user: words.user, drafts }));

  const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);
  const isBox = (field) => ["checkbox", "radio"].includes(field.type);
  const isList = (field) => field.tagName === "SELECT";
  const searches = (list) => list.matches(".admin-autocomplete");
  const isPosted = (form) => form?.getAttribute("method") === "post";
  // Such a form was served with what was entered, which is still not saved.
  const hasErrors = (form) => Boolean(form?.querySelector(".errorlist"));

  function keyOf(form) {
    // A form whose address can change while it is open names itself.
    if (form.dataset.draft) return form.dataset.draft;
    const action = form.getAttribute("action");
    const controls = [...form.elements];
    const hidden = controls.filter((field) => field.type === "hidden" && !VOLATILE.test(field.name));
    const first = (type) => controls.filter((field) => field.type === type).slice(0, 1);
    const naming = [...(hidden.length || action ? hidden : first("checkbox")), ...first("submit")];
    const address = action ? new URL(action, location).pathname : location.pathname + location.search;
    return JSON.stringify([address, ...naming.map((field) => `${field.name}=${field.name && field.value}`)]);
  }

  function fieldsOf(form) {
    const found = new Map();
    for (const field of form.elements) {
      if (!field.name || field.disabled || NEVER_KEPT.includes(field.type)) continue;
      let key = isBox(field) ? `${field.name}=${field.value}` : field.name;
      while (found.has(key)) key += "+";
      found.set(key, field);
    }
    return found;
  }

  // A list's value is its chosen options with their labels, since one that searches holds only those that it has shown.
  const listed = (options) => options.map((option) => [option.value, option.text]);
  function valueOf(field) {
    return isList(field) ? listed([...field.selectedOptions]) : isBox(field) ? field.checked : field.value;
  }
  function servedValueOf(field) {
    if (!isList(field)) return isBox(field) ? field.defaultChecked : field.defaultValue;
    const marked = [...field.options].filter((option) => option.defaultSelected);
    return listed(marked.length || field.multiple || searches(field) ? marked : [...field.options].slice(0, 1));
  }
  // Labels change with the language, and the server trims a text.
  const meaning = (value) => (Array.isArray(value) ? value.map(([key]) => key) : (value.trim?.() ?? value));
  const agree = (one, other) => same(meaning(one), meaning(other));

  function put(field, value) {
    if (isBox(field)) field.checked = value;
    else if (!isList(field)) field.value = value;
    else {
      for (const option of field.options) option.selected = meaning(value).includes(option.value);
      for (const [key, label] of searches(field) ? value : []) {
        if (!meaning(valueOf(field)).includes(key)) field.add(new Option(label, key, false, true));
      }
    }
    field.dispatchEvent(new Event(isBox(field) || isList(field) ? "change" : "input", { bubbles: true }));
  }

  // Until the drafts are back, the fields say nothing of what the person wants.
  let restoring = true;
  function remember(form) {
    if (restoring || !isPosted(form)) return null;
    const key = keyOf(form);
    const name = [...crypto.getRandomValues(new Uint8Array(8))].map((n) => n.toString(16).padStart(2, "0")).join("");
    const draft = drafts[key] ?? { name, fields: {} };
    for (const [id, field] of fieldsOf(form)) {
      const [value, was] = [valueOf(field), draft.fields[id]?.was ?? servedValueOf(field)];
      if (agree(value, hasErrors(form) ? was : servedValueOf(field))) delete draft.fields[id];
      else draft.fields[id] = { value, was, isText: ["text", "textarea"].includes(field.type) };
    }
    if (Object.keys(draft.fields).length) drafts[key] = Object.assign(draft, { page: location.pathname, sent: false });
    else delete drafts[key];
    store();
    return draft;
  }

  function notice(message, quoted, discard) {
    const made = Object.assign(document.createElement("div"), { className: "notice warning draft", role: "status" });
    made.append(message);
    if (discard) {
      made.append(Object.assign(document.createElement("button"), { type: "button", textContent: words.discard }));
      made.lastChild.addEventListener("click", (event) => {
        event.stopPropagation();
        made.remove();
        discard();
        store();
      });
    }
    for (const text of quoted) {
      made.append(Object.assign(document.createElement("span"), { className: "typed", textContent: text }));
    }
    return made;
  }

  const inWords = (value) => (Array.isArray(value) ? value.map(([, label]) => label).join(", ") : value) || words.empty;

  // A box for something new lists in `data-stored` what there is, one on a line, in case only part of its form was saved.
  const isStored = (field, text) => field.dataset.stored?.toLowerCase().split("\n").includes(text.trim().toLowerCase());

  function restore(form) {
    // On Back, a browser would put the old values over the fresh ones, and saving would take them for changes.
    form.setAttribute("autocomplete", "off");
    const key = keyOf(form);
    const [draft, fields, marks] = [drafts[key], fieldsOf(form), []];
    if (!draft || hasErrors(form)) return;
    let first = null;
    for (const [id, entry] of Object.entries(draft.fields)) {
      const field = fields.get(id);
      if (!field) continue;
      const served = servedValueOf(field);
      if (agree(served, entry.value) || isStored(field, entry.value)) {
        delete draft.fields[id];
        continue;
      }
      if (!agree(served, entry.was)) {
        marks.push(notice(words.meanwhile, [inWords(served)]));
        (field.closest("label") ?? field).after(marks.at(-1));
      }
      put(field, entry.value);
      for (let fold = field.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
      first ??= field;
    }
    if (!first) return;
    form.prepend(notice(words.unsaved, [], () => {
      for (const mark of marks) mark.remove();
      for (const field of fields.values()) if (!agree(valueOf(field), servedValueOf(field))) put(field, servedValueOf(field));
      delete drafts[key];
    }));
    if (draft.sent) showReasonBeside(form, first);
    draft.sent = false;
  }

  // The page opens at its top, and the form may be far below.
  function showReasonBeside(form, field) {
    const reason = document.querySelector("main > .notice.error");
    if (reason) form.prepend(reason);
    (reason ?? field).scrollIntoView({ block: "center" });
  }

  // Text whose form or field is gone, perhaps because a colleague deleted it.
  function rescue(key, form) {
    const [draft, fields] = [drafts[key], form ? fieldsOf(form) : new Map()];
    const gone = Object.keys(draft.fields).filter((id) => !fields.has(id));
    const texts = gone.map((id) => draft.fields[id]).filter((entry) => entry.isText && entry.value.trim());
    const forget = () => gone.forEach((id) => delete draft.fields[id]);
    if (texts.length) {
      document.querySelector("main").prepend(notice(words.homeless, texts.map((entry) => entry.value), forget));
    }
    // From now on, only the page that had the form speaks of it.
    if (!form) draft.sent = false;
  }

  // The button that loads a form which is not on the page yet, from the address that the form is sent to.
  function openerOf(key) {
    const loads = (button) => key.startsWith(`["${new URL(button.getAttribute("hx-get"), location).pathname}"`);
    return [...document.querySelectorAll("button[hx-get]")].find(loads);
  }

  function begin() {
    load();
    const forms = new Map([...document.forms].filter(isPosted).map((form) => [keyOf(form), form]));
    const saved = [...document.cookie.matchAll(/saved-([0-9a-f]{16})/g)].map(([, name]) => name);
    restoring = true;
    for (const [key, draft] of Object.entries(drafts)) {
      const form = forms.get(key);
      const answered = saved.includes(draft.name);
      if (answered) document.cookie = `saved-${draft.name}=; max-age=0; path=/`;
      if (answered && !hasErrors(form)) draft.fields = {};
      // The refusal's own page shows the text already.
      const inPlace = (draft.sent || draft.page === location.pathname) && !document.querySelector("blockquote.typed");
      const opener = !form && Object.keys(draft.fields).length && openerOf(key);
      if (opener) opener.click();
      else if (inPlace) rescue(key, form);
    }
    for (const form of forms.values()) restore(form);
    drafts = Object.fromEntries(Object.entries(drafts).filter(([, draft]) => Object.keys(draft.fields).length));
    restoring = false;
    store();
  }

  // Scripts fill fields too, after a click, and the admin's lists say so through jQuery alone.
  for (const name of ["input", "change", "click"]) {
    window.addEventListener(name, ({ target }) => target.type !== "submit" && remember(target.form));
  }
  window.django?.jQuery?.(document).on("change", ({ target }) => void remember(target.form));

  window.addEventListener("submit", (event) => {
    const form = event.target;
    if ("endsDrafts" in form.dataset) return sessionStorage.removeItem(STORE);
    const draft = remember(form);
    if (!draft) return;
    const field = form.querySelector("[name=draft]") ?? form.appendChild(document.createElement("input"));
    Object.assign(field, { type: "hidden", name: "draft", value: Object.keys(draft.fields).length ? draft.name : "" });
    draft.sent = true;
    store();
  });

  document.addEventListener("htmx:afterSettle", ({ target }) => {
    const before = restoring;
    restoring = true;
    [target, ...target.querySelectorAll("form")].filter(isPosted).forEach(restore);
    restoring = before;
  });

  // After the browser's own restoring of fields. A page that it kept whole needs only the drafts as they are now.
  window.addEventListener("pageshow", ({ persisted }) => (persisted ? load() : begin()));
})();
