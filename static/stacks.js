// Whatever holds a word longer than any ordinary one may break it. See stacks.css.
function markLongWords() {
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { data, parentElement: holder } = texts.currentNode;
    if (/[^ \t\r\n]{24}/.test(data) && !holder.closest("script, textarea, select, pre, svg")) holder.classList.add("long-word");
  }
}

// A table that would scroll sideways on a narrow screen is stacked instead. See stacks.css.
function stackTables() {
  for (const table of document.querySelectorAll(":is(.scroll, .results) > table:not(.stacks)")) {
    if (table.offsetWidth <= table.parentElement.clientWidth + 1) continue;
    const headings = [...(table.tHead?.rows[0].cells ?? [])];
    const names = headings.flatMap((cell) => Array(cell.colSpan).fill(cell.querySelector(".visually-hidden") ? "" : cell.textContent.trim()));
    for (const row of table.querySelectorAll("tbody > tr")) {
      let column = 0;
      for (const cell of row.cells) {
        if (cell.tagName === "TD" && cell.colSpan === 1 && names[column] && (cell.textContent.trim() || cell.querySelector("img"))) cell.dataset.label = names[column];
        column += cell.colSpan;
      }
    }
    table.classList.add("stacks");
  }
}

markLongWords();
stackTables();
window.addEventListener("resize", stackTables);
document.addEventListener("toggle", stackTables, true);
document.addEventListener("htmx:afterSettle", markLongWords);
document.addEventListener("htmx:afterSettle", stackTables);
