// Usage: node browse.js chrome|firefox PROGRAM SERVED_SITE FOLDER_SITE [SHOTS]
// Uses the site of fixture_test.go as a person would: in Chromium light, and in Firefox dark.
import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import puppeteer from "puppeteer-core";

const [name, executablePath, served, folder, shots] = process.argv.slice(2);
const offline = ["--disable-quic", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
const browser = await puppeteer.launch({
  browser: name,
  executablePath,
  timeout: 120_000,
  args: name === "chrome" ? ["--disable-gpu", ...offline, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])] : [],
  extraPrefsFirefox: { "network.dns.disabled": true, "ui.systemUsesDarkTheme": 1, "security.fileuri.strict_origin_policy": true, "dom.ipc.processPrelaunch.enabled": false },
});
const faults = [];
let page;

// In one tab, Firefox's driver loses the keyboard between a server and a folder.
async function newTab() {
  page = await browser.newPage();
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push("a script ran") && dialog.dismiss());
}

const text = (selector = "main") => page.$eval(selector, (element) => element.innerText);
const focused = () => page.evaluate(() => document.activeElement.innerText || document.activeElement.type);
const found = (pattern) => until((p) => new RegExp(p).test(document.getElementById("found").textContent), pattern);

/**
 * Waits for something to hold in the page. Puppeteer's own waits miss some of Firefox's navigations.
 * @param {(argument: string) => boolean} holds
 * @param {string} argument
 */
async function until(holds, argument) {
  for (const deadline = Date.now() + 30_000; !(await page.evaluate(holds, argument).catch(() => false)); await setTimeout(100)) {
    assert.ok(Date.now() < deadline, `${holds} never held of ${argument}. ${faults}`);
  }
}

const address = () => page.evaluate(() => location.href);

/** @param {() => Promise<unknown>} action that leads to another address */
async function navigate(action) {
  const from = await address();
  await action();
  await until((old) => location.href !== old && document.readyState === "complete", from);
}

const open = (url) => navigate(() => void page.goto(url, { timeout: 0 }).catch(() => {}));
const enter = () => navigate(() => page.keyboard.press("Enter"));

/** @param {string} words */
async function search(words) {
  await page.keyboard.press("/");
  await page.keyboard.type(words);
  await enter();
  await found("result|Nothing");
  return text("#results");
}

/** @param {string} site */
async function searchOpenAndGoBack(site) {
  await open(site + "index.html");
  assert.match(await search("cafe"), /<img src=x onerror=alert\(1\)>/);
  assert.equal(await search("the ort"), "", "a stop word or part of a word matches");
  assert.doesNotMatch(await search("listening ports"), /3000|supports/);
  assert.match(await address(), /\?q=listening\+ports$/);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowUp");
  assert.equal(await focused(), "search");
  await page.keyboard.press("ArrowDown");
  assert.equal(await focused(), "The API listens on port 8080");
  await enter();
  assert.match(await text(":target"), /port 8080[^]*stated directly[^]*sealed by SHA256:/);
  await navigate(() => page.evaluate(() => history.back()));
  await found("result");
  assert.equal(await page.$eval("[name=q]", (box) => box.value), "listening ports");
  assert.match(await text("#results"), /port 8080/);
}

/** @param {string} site */
async function filterTheTimeline(site) {
  await open(site + "timeline.html");
  await page.select("[name=kind]", "replaced");
  await page.type("[name=subject]", "db");
  await enter();
  await found("^1 change");
  assert.match(await text("#changes"), /Postgres/);
  assert.equal(await page.$eval("[name=kind]", (field) => field.value), "replaced");
}

/** Runs in the page, and lists what would make it hard to read. */
function flaws() {
  const light = (colour) => colour.match(/\d+/g).slice(0, 3).reduce((sum, c, i) => sum + [0.2126, 0.7152, 0.0722][i] * ((c / 255 + 0.055) / 1.055) ** 2.4, 0.05);
  const paper = light(getComputedStyle(document.body).backgroundColor);
  const hard = [...document.querySelectorAll("body *:not(:has(*))")].filter((e) => e.textContent && e.getClientRects().length > 0).filter((e) => {
    const ink = light(getComputedStyle(e).color);
    return Math.max(ink / paper, paper / ink) < 4.5 || e.getBoundingClientRect().height < 11; // the contrast is WCAG's
  });
  const { scrollWidth, clientWidth } = document.documentElement;
  return [...hard.map((e) => e.outerHTML), ...(scrollWidth > clientWidth ? ["it scrolls sideways"] : []), ...[...document.images].map((e) => e.outerHTML)];
}

/** @param {string} file */
async function readAtBothWidths(file) {
  await open(served + file);
  for (const width of [360, 1100]) {
    await page.setViewport({ width, height: 800 });
    assert.deepEqual(await page.evaluate(flaws), [], `${file} at ${width}`);
    if (file === "graph.html") assert.match(await text(".list"), /Runbook\s+Links to API/);
    if (shots) await page.screenshot({ path: `${shots}/${name}-${width}-${file.replace(/\W/g, "-")}.png` });
  }
}

try {
  for (const site of [folder, served]) {
    await newTab();
    await searchOpenAndGoBack(site);
    await filterTheTimeline(site);
  }
  for (const file of ["index.html", "page/semantic/db.html", "timeline.html", "review.html", "graph.html", "search.html?q=staging", "private/inbox.html"]) {
    await readAtBothWidths(file);
  }
  assert.deepEqual(faults, []);
} finally {
  await browser.close();
}
