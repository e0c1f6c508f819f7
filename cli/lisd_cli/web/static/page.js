// Renews the page in place: as a query is typed, after a form, and when the store changes.
// Links are plain links, and every screen works without this file.

const TYPING_MS = 60; // keys closer together than this are one search
const POLL_MS = 2000;

export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
export const items = () => $$("[data-item]").filter((item) => item.getClientRects().length);

const query = $("#query");
const undoable = []; // the notices of this page's changes, the latest last
let loading = null; // of the request whose answer is still wanted
let shown = location.pathname + location.search;
let editing = false; // all the keys of one edit are one step back
let typingTimer;
let pointedAt = -Infinity; // when the pointer last moved or was pressed

// The server escapes all text, and a parsed document runs no scripts.
async function fetched(url, options) {
  const response = await fetch(url, options);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  return { ok: response.ok, url: response.url, page };
}

// Null if a later request has overtaken this one, or the server is gone.
async function load(url) {
  loading?.abort();
  const own = (loading = new AbortController());
  try {
    const answer = await fetched(url, { signal: own.signal });
    if ($("main", answer.page)) return answer;
    lost();
  } catch {
    if (!own.signal.aborted) lost();
  } finally {
    if (loading === own) loading = null;
  }
  return null;
}

function show({ page, url }, isNewStep = false) {
  const [main, fresh] = [$("main"), $("main", page)];
  const focused = document.activeElement;
  const hadFocus = main.contains(focused);
  const row = items().indexOf($("[data-item]", focused.closest("[data-row]") ?? focused) ?? focused);
  const ticked = new Set($$("[data-row] :checked", main).map((box) => box.value));
  for (const box of $$("[data-row] [type=checkbox]", fresh)) box.checked = ticked.has(box.value);
  fold(fresh);
  for (const details of $$("details[id]", main)) {
    page.getElementById(details.id)?.toggleAttribute("open", details.open);
  }
  $("#sections").replaceWith($("#sections", page));
  main.replaceWith(fresh);
  document.title = page.title;
  if (url !== location.href.split("#")[0]) history[isNewStep ? "pushState" : "replaceState"](null, "", url);
  shown = location.pathname + location.search;
  $("#changed").hidden = true;
  if (hadFocus) {
    const next = row < 0 ? document.getElementById(focused.id) : (items()[row] ?? items().at(-1));
    (next ?? fresh).focus({ preventScroll: row < 0 });
  }
}

async function renew() {
  const answer = await load(location.href);
  if (answer) show(answer);
}

// On a phone the hits come first.
function fold(main) {
  if (matchMedia("(max-width: 50rem)").matches) {
    for (const details of $$("[data-folds]", main)) details.open = false;
  }
}

// Notices

function notify(notice) {
  const close = Object.assign(document.createElement("button"), { className: "quiet", textContent: "×" });
  close.setAttribute("aria-label", "Dismiss");
  close.addEventListener("click", () => notice.remove());
  notice.append(close);
  $("#notices").replaceChildren(notice);
}

function lost() {
  if ($("#notices .lost")) return;
  const notice = Object.assign(document.createElement("div"), { className: "notice failed lost" });
  notice.textContent = "lisd does not answer. Run lisd serve, and open the address that it prints.";
  notify(notice);
}

// Searching as the user types

async function search(isFinished) {
  clearTimeout(typingTimer);
  const values = new URLSearchParams({ q: query.value, typing: 1 });
  if ($("#sort")?.value) values.set("sort", $("#sort").value);
  const answer = await load(`/search?${values}`);
  if (!answer) return;
  if (!answer.ok) return notify($(".notice", answer.page)); // the last good hits stay
  $("#notices .failed")?.remove();
  show(answer, !editing);
  editing = !isFinished;
  scrollTo(0, 0);
  $("#spoken").textContent = $("main h1").textContent;
  if (isFinished) items()[0]?.focus({ preventScroll: true });
}

query.addEventListener("input", () => {
  clearTimeout(typingTimer);
  typingTimer = setTimeout(search, TYPING_MS, false);
});
query.addEventListener("blur", () => (editing = false));

addEventListener("popstate", () => {
  if (shown === location.pathname + location.search) return; // only the # has changed
  editing = false;
  query.value = new URLSearchParams(location.search).get("q") ?? "";
  renew();
});

// Forms

// Keys may come faster than answers. Each then acts on the page that the one before has left.
let turns = Promise.resolve();
export const inTurn = (action) => (turns = turns.then(action).catch(reportError));

export async function send(form, button) {
  const body = new URLSearchParams(new FormData(form, button));
  const answer = await fetched(form.action, { method: "POST", body }).catch(() => null);
  const notice = answer && $(".notice", answer.page);
  if (!notice) return lost();
  const undone = undoable.indexOf(form);
  if (undone >= 0) undoable.splice(undone, 1);
  undoable.push(...$$("form", notice));
  notify(notice);
  if (answer.ok) await renew();
}

export const undo = () => undoable.length && send(undoable.at(-1));

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.id === "search") search(true);
  else if (form.method === "post") inTurn(() => form.isConnected && send(form, event.submitter));
  else if ("keepsAddress" in form.dataset) {
    // The address may have bytes of a file's name that a form cannot hold.
    location.search = `${location.search.replace(/&page=[^&]*/, "")}&page=${$("#page").value}`;
  } else return;
  event.preventDefault();
});

document.addEventListener("change", async ({ target }) => {
  if (target.id === "all") for (const box of $$("[data-row] [type=checkbox]")) box.checked = target.checked;
  if (target.id === "sort") {
    const answer = await load(`/search?${new URLSearchParams(new FormData(target.form))}`);
    if (answer) show(answer, true);
  }
});

document.addEventListener("click", ({ target }) => {
  if (target.id === "changed") renew();
  if (target.closest("a")) {
    // An answer that came later would change the address, and so cancel the link.
    clearTimeout(typingTimer);
    loading?.abort();
  }
  if (target.dataset?.field) {
    $("#field").value = target.dataset.field;
    $("#value").value = target.dataset.value;
    $("#value").focus();
  }
});

document.addEventListener("focusin", async ({ target }) => {
  if (target.getAttribute("list") !== "tags") return;
  const answer = await fetched("/tags").catch(() => null);
  if (answer?.ok) $("#tags").replaceChildren(...$$("option", answer.page));
});

function replaceBroken(image) {
  if (!image.matches?.(".sheet")) return;
  image.hidden = true;
  $("[data-instead]").hidden = false;
  $("#text")?.setAttribute("open", "");
}
document.addEventListener("error", ({ target }) => replaceBroken(target), true);

// Noticing changes

for (const name of ["pointermove", "pointerdown"]) {
  document.addEventListener(name, () => (pointedAt = performance.now()));
}

// Whether renewing would take something from under the user's hands.
function isInUse(main) {
  const focused = document.activeElement;
  const isHeld = main.contains(focused) && !focused.id && !focused.matches("[data-item]");
  const isFilled = $$("input:not([type=hidden], [type=checkbox])", main).some((i) => i.value !== i.defaultValue);
  const isAimedAt = performance.now() - pointedAt < POLL_MS || $(":active", main);
  const isEntered = focused.matches("main :is(input, select)");
  return isHeld || isFilled || isAimedAt || isEntered || !getSelection().isCollapsed;
}

async function poll() {
  if (document.hidden || loading || $("main").dataset.renewal === "never") return;
  const main = $("main");
  const response = await fetch("/version").catch(() => null);
  if (!response?.ok) return lost();
  $("#notices .lost")?.remove();
  const { renewal, version } = main.dataset;
  const isStale = renewal === "soon" || (await response.text()) !== version;
  if (!isStale || loading || !main.isConnected) return;
  const answer = renewal !== "on-request" && !isInUse(main) && (await load(location.href));
  if (answer && !isInUse(main)) show(answer);
  else if (answer !== null && renewal !== "soon") $("#changed").hidden = false;
}

(function keepPolling() {
  setTimeout(() => poll().finally(keepPolling), POLL_MS);
})();

fold($("main"));
for (const image of $$(".sheet")) if (image.complete && !image.naturalWidth) replaceBroken(image);
if (performance.getEntriesByType("navigation")[0]?.type === "navigate") {
  ($(".text.card mark") ?? $(".thread > [aria-current]"))?.scrollIntoView({ block: "nearest" });
}
