// The keys that help.html lists. A control names its own key in data-key, or in data-row-key
// if it acts on the row that has the focus.

import { $, $$, inTurn, items, send, undo } from "./page.js";

function move(by) {
  const [all, focused] = [items(), document.activeElement];
  const at = all.findIndex((item) => (item.closest("[data-row]") ?? item).contains(focused));
  const next = all[Math.min(Math.max(at + by, 0), all.length - 1)];
  next?.focus({ preventScroll: true });
  (next?.closest("li") ?? next)?.scrollIntoView({ block: "nearest" });
}

function nextMatch() {
  const marks = $$(".text.card mark");
  const next = marks[marks.indexOf($("mark.current")) + 1];
  if (!next && $("#next-match")) return $("#next-match").click();
  $("mark.current")?.classList.remove("current");
  (next ?? marks[0])?.classList.add("current");
  $("mark.current")?.scrollIntoView({ block: "center" });
}

function press(key) {
  const row = document.activeElement.closest("[data-row]");
  const control =
    $$("[data-key]").find((each) => each.dataset.key === key) ??
    (row && $$("[data-row-key]", row).find((each) => each.dataset.rowKey === key));
  if (control?.matches("button")) return send(control.form, control);
  if (control?.matches("a, [type=checkbox]")) control.click();
}

// These move the focus into a field, so they cannot wait their turn: the next keys are its text.
const AT_ONCE = {
  "/": () => $("#query").select(),
  t: () => $("#tag")?.focus(),
  "?": () => $("#help").togglePopover(),
};
const IN_TURN = { j: () => move(1), k: () => move(-1), n: nextMatch, u: undo };

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const isChord = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  if (isChord || event.isComposing) return;
  if (target.id === "query" && key === "ArrowDown") move(1);
  else if (target.matches("input:not([type=checkbox]), select")) {
    if (key !== "Escape") return;
    target.blur();
  } else if (Object.hasOwn(AT_ONCE, key)) AT_ONCE[key]();
  else if (target.matches("[data-item]") && ["ArrowDown", "ArrowUp"].includes(key)) {
    inTurn(() => move(key === "ArrowDown" ? 1 : -1));
  } else {
    if (key.length === 1) inTurn(IN_TURN[key] ?? (() => press(key)));
    return;
  }
  event.preventDefault();
});
