// What the pages of the books add to console.js. They work without it.

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLElement)) return;
  if (target.matches("[data-print]")) print();
  if (target.matches("[data-add-row]")) addRow(target);
});

/** Puts a blank copy of a form's last row after it. @param {HTMLElement} button @returns {void} */
function addRow(button) {
  const row = button.previousElementSibling?.cloneNode(true);
  if (!(row instanceof HTMLElement)) return;
  button.before(row);
  for (const field of [...row.querySelectorAll("input"), ...row.querySelectorAll("select")]) field.value = "";
  /** @type {HTMLElement | null} */ (row.querySelector("input, select"))?.focus();
}

// Choosing or dropping a file is all that some forms ask, and some selects redraw their page.
document.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLElement && target.closest("[data-at-once]"))
    target.closest("form")?.requestSubmit();
});

export {};
