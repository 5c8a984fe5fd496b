// switches.js: turning the annotations beside the code on and off. Choices last from page to page,
// and the address holds them too.
"use strict";

irlens.ready(() => {
  const listing = document.querySelector(".listing");
  const tabs = document.querySelector(".tabs");
  if (!listing || !tabs) return;

  /** @param {string} column @param {string} label @param {"on" | "off"} usually */
  const addSwitch = (column, label, usually) => {
    const box = irlens.make("input", { type: "checkbox" });
    box.checked = (irlens.parameter(column) ?? irlens.preference(column) ?? usually) === "on";
    listing.toggleAttribute(`data-${column}`, box.checked);
    if (box.checked !== (usually === "on")) irlens.parameter(column, box.checked ? "on" : "off");
    box.addEventListener("change", () => {
      listing.toggleAttribute(`data-${column}`, box.checked);
      irlens.preference(column, box.checked ? "on" : "off");
      irlens.parameter(column, box.checked ? "on" : "off");
    });
    irlens.toolbar(tabs).append(irlens.make("label", {}, box, label));
  };

  if (listing.hasAttribute("data-counted")) addSwitch("counted", "Runs", "on");
  if (listing.hasAttribute("data-inferred")) addSwitch("inferred", "Inferred", "on");
  if (listing.hasAttribute("data-observed")) addSwitch("observed", "Observed", "on");
  if (listing.querySelector("cite")) addSwitch("metadata", "Metadata", "off");
});
