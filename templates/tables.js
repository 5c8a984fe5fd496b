// tables.js: sorting and filtering. The URL keeps the view, as "?sort0=-3&filter0=jpeg&all0=1".
"use strict";

irlens.ready(() => {
  const FEWEST_ROWS_TO_FILTER = 16;
  // A browser lays out every row before it shows any. base.css hides the rest until this has run.
  const ROWS_AT_FIRST = 200;

  /** A figure is followed by its change, which does not count.
   * @param {HTMLTableCellElement} cell */
  const figureIn = (cell) => {
    if (cell.classList.contains("growth")) return Number(cell.dataset.ratio ?? 1);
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

  /** @param {HTMLTableElement} table @param {string} parameter @param {() => void} sorted */
  const makeSortable = (table, parameter, sorted) => {
    const wanted = Number(irlens.parameter(parameter));
    [...table.rows[0].cells].forEach((heading, column) => {
      const button = irlens.make("button", { type: "button" }, ...heading.childNodes);
      heading.append(button);
      button.addEventListener("click", () => {
        const order = heading.getAttribute("aria-sort");
        const descending = order ? order === "ascending" : heading.classList.contains("number");
        sort(table, column, descending);
        sorted();
        irlens.parameter(parameter, `${descending ? "-" : ""}${column + 1}`);
      });
      if (Math.abs(wanted) === column + 1) sort(table, column, wanted < 0);
    });
    if (wanted) sorted();
  };

  /** Adds the filter, and the button that shows the rest of a long table. Returns what to call
   * when the rows' order has changed.
   * @param {HTMLTableElement} table @param {number} index */
  const makeFilter = (table, index) => {
    const parameter = `filter${index}`;
    const label = `Filter ${table.getAttribute("aria-label")?.toLowerCase()}`;
    const input = irlens.make("input", { type: "search", placeholder: label, "aria-label": label });
    const count = irlens.make("span", { role: "status" });
    const more = irlens.make("button", { type: "button", class: "more" });
    let most = irlens.parameter(`all${index}`) ? Infinity : ROWS_AT_FIRST;
    const filter = () => {
      const words = input.value.toLowerCase().split(/\s+/);
      const rows = [...table.tBodies[0].rows];
      let matches = 0;
      for (const row of rows) {
        const text = `${row.textContent} ${row.cells[0].title}`.toLowerCase();
        row.hidden = !words.every((word) => text.includes(word)) || ++matches > most;
      }
      count.textContent = input.value ? `${matches} of ${rows.length}` : "";
      more.textContent = `Show all ${matches.toLocaleString("en-US")}`;
      more.hidden = matches <= most;
    };
    input.value = irlens.parameter(parameter) ?? "";
    input.addEventListener("input", () => {
      filter();
      irlens.parameter(parameter, input.value);
    });
    more.addEventListener("click", () => {
      most = Infinity;
      irlens.parameter(`all${index}`, "1");
      filter();
    });
    table.parentElement?.before(irlens.make("div", { class: "filter" }, input, count));
    table.parentElement?.after(more);
    table.classList.add("filtered");
    filter();
    return filter;
  };

  document.querySelectorAll("table").forEach((table, index) => {
    if (!table.classList.contains("sortable")) return;
    const long = table.rows.length > FEWEST_ROWS_TO_FILTER;
    makeSortable(table, `sort${index}`, long ? makeFilter(table, index) : () => {});
  });
});
