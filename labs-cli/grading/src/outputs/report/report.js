// @ts-check
// Searches, sorts and filters the list of students, and shows one submission at a time.
//
// The address says what is on screen: `#s12/part` is a tab of submission 12, `#show=late` and
// `#result=part:failed` are the list under one filter, and anything else is a place on the page.

/** A comment, a literal or a keyword of Rust, each in a group of its own. */
const RUST = new RegExp(
  [
    String.raw`(\/\/.*|\/\*[^]*?(?:\*\/|$))`,
    String.raw`(\bb?r(#*)"[^]*?(?:"\3|$)|"(?:\\[^]|[^"\\])*"?|'(?:\\.[^']{0,8}|[^'\\])'|\b\d\w*)`,
    String.raw`\b(as|async|await|break|const|continue|crate|dyn|else|enum|false|fn|for|if|impl|in|let|` +
      String.raw`loop|match|mod|move|mut|pub|ref|return|self|Self|static|struct|super|trait|true|type|` +
      String.raw`unsafe|use|where|while)\b`,
  ].join("|"),
  "gu",
);

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {ParentNode} parent
 * @param {string} selector
 */
const all = (parent, selector) => /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);

/** @param {string} id */
const field = (id) => /** @type {HTMLInputElement | HTMLSelectElement} */ (byId(id));

/** @param {string} place */
const viewOf = (place) => /** @type {HTMLTemplateElement | null} */ (byId(`view-${place}`))?.content;

/**
 * Text without its case, accents and apostrophes.
 * @param {string} text
 */
const plain = (text) => text.normalize("NFD").replace(/[\p{M}'’]/gu, "").toLowerCase();

const [classPage, view, search] = [byId("class"), byId("view"), field("search")];
const pageTitle = document.title;
const rows = all(document, "#list tbody tr");
const words = new Map(rows.map((row) => [row, plain(row.dataset.words ?? "")]));
const collator = new Intl.Collator(undefined, { numeric: true });

/** The submission on screen, or the last that was. */
let current = "";
/** How far down the class's page was when a submission was opened. */
let scrolled = 0;

/**
 * @param {string} key
 * @param {boolean} isDescending
 */
function sort(key, isDescending) {
  /** @param {HTMLElement} row */
  const name = (row) => (row.dataset.name ?? "").replace(",", " ").replace(/ +/g, " ");
  const sign = isDescending ? -1 : 1;
  rows.sort((a, b) => {
    const byName = collator.compare(name(a), name(b));
    if (key === "name") return sign * byName;
    return sign * (Number(a.dataset.total) - Number(b.dataset.total)) || byName;
  });
  all(document, "#list tbody")[0].append(...rows);
  for (const button of all(document, "[data-sort]")) {
    const heading = /** @type {HTMLElement} */ (button.parentElement);
    if (button.dataset.sort !== key) heading.removeAttribute("aria-sort");
    else heading.setAttribute("aria-sort", isDescending ? "descending" : "ascending");
  }
}

function filter() {
  const wanted = plain(search.value).split(/[\s,]+/);
  const tags = [field("show").value, field("result").value].filter(Boolean);
  for (const row of rows) {
    const own = (row.dataset.tags ?? "").split(" ");
    const isFound = wanted.every((word) => words.get(row)?.includes(word));
    row.hidden = !(isFound && tags.every((tag) => own.includes(tag)));
  }
  byId("count").textContent = `Showing ${rows.filter((row) => !row.hidden).length} of ${rows.length}.`;
}

/**
 * The submissions in the order of the list.
 * @param {boolean} isFiltered
 */
const places = (isFiltered) =>
  rows.flatMap((row) => (row.dataset.view && !(isFiltered && row.hidden) ? [row.dataset.view] : []));

/**
 * Colours the Rust in `pre`, and puts each line into an element that the stylesheet numbers.
 * @param {HTMLElement} pre
 */
function highlight(pre) {
  const source = pre.textContent ?? "";
  const lines = [document.createElement("div")];
  /**
   * @param {string} text
   * @param {string} kind
   */
  function add(text, kind) {
    for (const [at, piece] of text.split("\n").entries()) {
      if (at > 0) lines.push(document.createElement("div"));
      const span = Object.assign(document.createElement("span"), { className: kind, textContent: piece });
      if (piece) lines[lines.length - 1].append(kind ? span : piece);
    }
  }
  let done = 0;
  for (const found of source.matchAll(RUST)) {
    add(source.slice(done, found.index), "");
    add(found[0], found[1] ? "comment" : found[2] ? "literal" : "keyword");
    done = found.index + found[0].length;
  }
  add(source.slice(done), "");
  pre.replaceChildren(...lines);
}

/**
 * @param {string} place
 * @param {string} wantedTab
 */
function showStudent(place, wantedTab) {
  if (view.hidden) scrolled = scrollY;
  const isNew = view.hidden || place !== current;
  if (isNew) {
    view.replaceChildren(/** @type {DocumentFragment} */ (viewOf(place)).cloneNode(true));
    all(view, "pre.rust").forEach(highlight);
  }
  [current, classPage.hidden, view.hidden] = [place, true, false];

  const tabs = all(view, "a[data-tab]");
  const tab = (tabs.find((it) => it.dataset.tab === wantedTab) ?? tabs[0]).dataset.tab;
  for (const it of tabs) it.setAttribute("aria-current", String(it.dataset.tab === tab));
  for (const it of all(view, "section")) it.hidden = it.dataset.tab !== tab;

  const order = places(places(true).includes(place));
  const at = order.indexOf(place);
  for (const [rel, other] of [["prev", order[at - 1]], ["next", order[at + 1]]]) {
    if (other) all(view, `[rel=${rel}]`)[0].setAttribute("href", `#s${other}/${wantedTab || tab}`);
  }
  all(view, ".place")[0].textContent = `${at + 1} of ${order.length}`;
  const heading = all(view, "h1")[0];
  document.title = `${heading.textContent} · ${pageTitle}`;
  if (isNew) heading.focus();
  scrollTo(0, 0);
}

/** @param {string} address */
function showClass(address) {
  const isBack = !view.hidden;
  [classPage.hidden, view.hidden, document.title] = [false, true, pageTitle];
  const [name, value] = address.split("=");
  const link = all(document, `#list tr[data-view="${current}"]:not([hidden]) a`)[0];
  if (isBack && address === "students" && link) {
    link.focus();
    link.scrollIntoView({ block: "center" });
  } else if (value && (name === "show" || name === "result")) {
    /** @type {HTMLFormElement} */ (byId("filters")).reset();
    field(name).value = value;
    filter();
    // The same link must work again after the filters have been changed by hand.
    history.replaceState(null, "", "#students");
    field(name).focus();
    byId("students").scrollIntoView();
  } else if (isBack) {
    scrollTo(0, scrolled);
  }
}

function follow() {
  const address = location.hash.slice(1);
  const [, place, tab] = address.match(/^s(\d+)\/?(.*)/) ?? [];
  if (place && viewOf(place)) showStudent(place, tab);
  else showClass(address);
}

/**
 * Fills a question's section with every answer to it.
 * @param {HTMLElement} section
 */
function gatherAnswers(section) {
  const answers = places(false).flatMap((place) => {
    const student = /** @type {DocumentFragment} */ (viewOf(place));
    const answer = all(student, "[data-answer]").find((it) => it.dataset.answer === section.dataset.question);
    if (!answer) return [];
    const [heading, link] = [document.createElement("h3"), document.createElement("a")];
    Object.assign(link, { href: `#s${place}/all-answers`, textContent: all(student, "h1")[0].textContent });
    heading.append(link);
    return [heading, answer.cloneNode(true)];
  });
  all(section, ".answers")[0].replaceChildren(...answers);
}

/**
 * The link that a key stands for in a submission's view.
 * @param {string} key
 */
function linkFor(key) {
  const tabs = all(view, "a[data-tab]");
  const at = tabs.findIndex((it) => it.getAttribute("aria-current") === "true");
  const [back, previous, next] = all(view, "header nav a");
  /** @type {Record<string, HTMLElement | undefined>} */
  const links = { Escape: back, p: previous, k: previous, n: next, j: next };
  return { ...links, ArrowLeft: tabs[at - 1], ArrowRight: tabs[at + 1] }[key];
}

/**
 * Shows an address at once, so that a key that comes right after acts on it.
 * @param {string} address
 */
function go(address) {
  history.pushState(null, "", address);
  follow();
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target === search) return;
  const address = view.hidden ? null : linkFor(event.key)?.getAttribute("href");
  if (address) {
    event.preventDefault();
    go(address);
  } else if (event.key === "/") {
    event.preventDefault();
    if (!view.hidden) go("#students");
    search.focus();
    /** @type {HTMLInputElement} */ (search).select();
    byId("students").scrollIntoView();
  }
});
addEventListener("hashchange", follow);
byId("filters").addEventListener("input", filter);
byId("filters").addEventListener("submit", (event) => {
  event.preventDefault();
  const [first] = places(true);
  if (first) go(`#s${first}`);
});
for (const button of all(document, "[data-sort]")) {
  const isAscending = () => button.parentElement?.getAttribute("aria-sort") === "ascending";
  button.addEventListener("click", () => sort(button.dataset.sort ?? "name", isAscending()));
}
for (const section of all(document, "[data-question]")) {
  section.addEventListener("toggle", () => gatherAnswers(section), { once: true });
}

sort("name", false);
filter();
follow();
