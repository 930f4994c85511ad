// Keys for every page. In a folder, where no server answers, also the search and the timeline's filters.
"use strict";

const box = document.querySelector("input[type=search]");
const query = new URLSearchParams(location.search);

/** @param {KeyboardEvent} event */
function onKey(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const stops = [box, ...document.querySelectorAll("#results > li")];
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "/" && !event.target.matches("input, select")) {
    event.preventDefault();
    box.focus();
    box.select();
  } else if (step && stops.length > 1) {
    event.preventDefault();
    const from = Math.max(0, stops.findIndex((stop) => stop.contains(event.target)));
    const next = stops[from + step];
    next?.setAttribute("tabindex", next === box ? "0" : "-1");
    (next?.querySelector(".text a") ?? next)?.focus();
  }
}

/**
 * Loads the script that a list names, and resolves to its data.
 * @param {HTMLElement} list
 */
function loadIndex(list) {
  return new Promise((resolve) => {
    const script = Object.assign(document.createElement("script"), { src: list.dataset.index });
    script.addEventListener("load", () => resolve(window.engram9));
    document.head.append(script);
  });
}

/**
 * @param {HTMLElement} list
 * @param {{html: string}[]} rows made by the same templates as the pages, which escape users' text
 */
function append(list, rows) {
  list.insertAdjacentHTML("beforeend", rows.map((row) => row.html).join(""));
}

/** @param {string} text */
function report(text) {
  document.getElementById("found").textContent = text;
}

/** @type {(n: number, noun: string) => string} */
const count = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;

// As wordPattern in search.go.
const word = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[^\P{L}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]+|\p{N}+/gu;

/**
 * Returns the stems of a question's words. A form that no fact has is looked up by its likely others.
 * @param {string} question
 * @param {Map<string, string>} stems by word; a stop word's is empty
 */
function stemsOf(question, stems) {
  const words = question.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").normalize().toLowerCase().match(word) ?? [];
  const endings = ["", "e", "y", "s", "es", "ies", "ed", "ied", "ing", "ying"];
  return new Set(words.flatMap((spelling) => {
    const roots = endings.filter((end) => spelling.endsWith(end)).map((end) => spelling.slice(0, spelling.length - end.length));
    const forms = roots.filter((root) => root.length > 2).flatMap((root) => endings.map((end) => root + end));
    return stems.get([spelling, ...forms].find((form) => stems.has(form))) || [];
  }));
}

/**
 * Ranks facts by BM25.
 * @param {HTMLElement} list
 */
async function search(list) {
  const { rows, stems, most } = await loadIndex(list);
  const usual = rows.reduce((sum, row) => sum + row.stems.length, 0) / rows.length;
  const scores = new Map();
  for (const stem of stemsOf(box.value, new Map(Object.entries(stems)))) {
    const having = rows.filter((row) => row.stems.includes(stem));
    const rarity = Math.log(1 + (rows.length - having.length + 0.5) / (having.length + 0.5));
    for (const row of having) {
      const times = row.stems.filter((other) => other === stem).length;
      scores.set(row, (scores.get(row) ?? 0) + (rarity * times) / (times + 0.3 + (0.9 * row.stems.length) / usual));
    }
  }
  const best = [...scores.keys()].toSorted((a, b) => scores.get(b) - scores.get(a)).slice(0, most);
  append(list, best);
  report(best.length > 0 ? `${count(best.length, "result")} among the current facts.` : "Nothing was found.");
}

/**
 * As timeline in timeline.go.
 * @param {HTMLElement} list
 */
async function filter(list) {
  for (const field of document.querySelectorAll(".filters [name]")) field.value = query.get(field.name) ?? "";
  const rows = (await loadIndex(list)).filter((row) => Object.entries(row.filters).every(([name, values]) => {
    const wanted = query.get(name)?.trim().toLowerCase();
    return !wanted || values.some((value) => value.toLowerCase() === wanted);
  }));
  const more = Object.assign(document.createElement("button"), { textContent: "Show more" });
  const showMore = () => {
    append(list, rows.slice(list.children.length, list.children.length + 100));
    more.hidden = list.children.length === rows.length;
  };
  more.addEventListener("click", showMore);
  document.querySelector(".pager")?.remove();
  list.replaceChildren();
  list.after(more);
  showMore();
  report(`${count(rows.length, "change")}.`);
}

document.addEventListener("keydown", onKey);

const unanswered = document.querySelector("ol[data-index]");
if (unanswered?.id === "results" && query.get("q")) {
  box.value = query.get("q");
  search(unanswered);
} else if (unanswered?.id === "changes" && query.size > 0) {
  filter(unanswered);
}
