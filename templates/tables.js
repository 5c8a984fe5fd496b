// tables.js: sorting and filtering. Both are kept in the URL, as "?sort0=-3&filter0=jpeg".
"use strict";

irlens.ready(() => {
  const FEWEST_ROWS_TO_FILTER = 16;

  /** A figure is followed by its change, which does not count.
   * @param {HTMLTableCellElement} cell */
  const figureIn = (cell) => {
    const figure = parseFloat((cell.textContent ?? "").replaceAll(",", "").replace("−", "-"));
    return Number.isNaN(figure) ? -Number.MAX_VALUE : figure;
  };

  /** @param {HTMLTableElement} table @param {number} column @param {boolean} descending */
  const sort = (table, column, descending) => {
    const headings = [...table.rows[0].cells];
    const numeric = headings[column].classList.contains("number");
    const collator = new Intl.Collator("en", { numeric: true });
    const keyed = [...table.tBodies[0].rows].map((row) => ({
      row,
      figure: numeric ? figureIn(row.cells[column]) : 0,
      text: numeric ? "" : (row.cells[column].textContent ?? ""),
    }));
    const sign = descending ? -1 : 1;
    keyed.sort((a, b) => sign * (a.figure - b.figure || collator.compare(a.text, b.text)));
    for (const { row } of keyed) table.tBodies[0].append(row);
    for (const heading of headings) heading.removeAttribute("aria-sort");
    headings[column].setAttribute("aria-sort", descending ? "descending" : "ascending");
  };

  /** @param {HTMLTableElement} table @param {string} parameter */
  const makeSortable = (table, parameter) => {
    const wanted = Number(irlens.parameter(parameter));
    [...table.rows[0].cells].forEach((heading, column) => {
      const button = irlens.make("button", { type: "button" }, ...heading.childNodes);
      heading.append(button);
      button.addEventListener("click", () => {
        const order = heading.getAttribute("aria-sort");
        const descending = order ? order === "ascending" : heading.classList.contains("number");
        sort(table, column, descending);
        irlens.parameter(parameter, `${descending ? "-" : ""}${column + 1}`);
      });
      if (Math.abs(wanted) === column + 1) sort(table, column, wanted < 0);
    });
  };

  /** @param {HTMLTableElement} table @param {string} parameter */
  const makeFilter = (table, parameter) => {
    const rows = [...table.tBodies[0].rows];
    const label = `Filter ${table.getAttribute("aria-label")?.toLowerCase()}`;
    const input = irlens.make("input", { type: "search", placeholder: label, "aria-label": label });
    const count = irlens.make("span", { role: "status" });
    const filter = () => {
      const words = input.value.toLowerCase().split(/\s+/);
      for (const row of rows) {
        const text = (row.textContent ?? "").toLowerCase();
        row.hidden = !words.every((word) => text.includes(word));
      }
      count.textContent = input.value ? `${rows.filter((row) => !row.hidden).length} of ${rows.length}` : "";
    };
    input.value = irlens.parameter(parameter) ?? "";
    if (input.value) filter();
    input.addEventListener("input", () => {
      filter();
      irlens.parameter(parameter, input.value);
    });
    table.parentElement?.before(irlens.make("div", { class: "filter" }, input, count));
  };

  document.querySelectorAll("table").forEach((table, index) => {
    if (!table.classList.contains("sortable")) return;
    makeSortable(table, `sort${index}`);
    if (table.rows.length > FEWEST_ROWS_TO_FILTER) makeFilter(table, `filter${index}`);
  });
});
