import { pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { currentHost } from "../../src/base/host.js";
import { findProgram } from "../../src/process/executable.js";
import { serve } from "../inspector/serve.js";

const BROWSERS = {
  chromium: {
    names: ["chromium", "chromium-browser", "google-chrome"],
    launch: (executablePath) => chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] }),
  },
  firefox: {
    names: ["firefox-esr", "firefox"],
    // This channel drives an ordinary Firefox over WebDriver BiDi, where the default needs Playwright's own build.
    // playwright-core stays at 1.64: later ones send emulation.setMediaFeaturesOverride, which Firefox 153 ESR lacks.
    launch: (executablePath, colorScheme) =>
      firefox.launch({
        executablePath,
        channel: "moz-firefox",
        firefoxUserPrefs: { "layout.css.prefers-color-scheme.content-override": colorScheme === "dark" ? 0 : 1 },
      }),
  },
};

export const PHONE = { viewport: { width: 390, height: 844 } };

/**
 * Starts the browser named in TEST_BROWSER, or Chromium, and returns a function that opens a page. A test fails if its
 * page throws, breaks its content policy, opens a dialog or asks for anything that is not below its own address.
 */
export function withBrowser({ colorScheme = "light" } = {}) {
  let browser;
  beforeAll(async () => {
    const { names, launch } = BROWSERS[process.env.TEST_BROWSER ?? "chromium"];
    const program = names.map((name) => findProgram(name, currentHost())).find(Boolean);
    if (!program) throw new Error(`None of ${names.join(", ")} is on PATH. On Debian: apt-get install ${names[0]}`);
    browser = await launch(program.path, colorScheme);
  });
  afterAll(() => browser?.close());

  return async function open(url, options = {}) {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, colorScheme, ...options });
    const faults = [];
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`));
    page.on("request", (request) => request.url().startsWith(url.split("#")[0]) || faults.push(request.url()));
    await page.exposeFunction("reportViolation", (directive) => faults.push(directive));
    await page.addInitScript(
      'addEventListener("securitypolicyviolation", (e) => reportViolation(e.violatedDirective))',
    );
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}

export const region = (page, name) => page.getByRole("region", { name, exact: true });
export const showTab = (page, name) => page.getByRole("navigation", { name: "Views" }).getByText(name).click();

/** Polls an element's text, with white space made single. */
export const expectText = (locator) =>
  expect.poll(async () => (await locator.innerText({ timeout: 1000 })).replace(/\s+/g, " "));

export const pressKeys = async (page, ...keys) => {
  for (const key of keys) await page.keyboard.press(key);
};

/** The address of the last run's page, from the server or as a shared file. */
export async function publish(box, kind) {
  if (kind === "served") return (await serve(box)).url;
  return pathToFileURL((await box.json(["show", "last", "--html"])).json.path).href;
}

/** What spoils the page's layout: anything that makes it scroll sideways, and words that are split across lines. */
export function findLayoutFaults(page) {
  return page.getByRole("main").evaluate((main) => {
    const { documentElement } = main.ownerDocument;
    const faults = [main, documentElement].filter((box) => box.scrollWidth > box.clientWidth).map(() => "too wide");
    const texts = main.ownerDocument.createTreeWalker(main, 4);
    for (let node = texts.nextNode(); node; node = texts.nextNode()) {
      if (node.parentElement.closest("pre, code, .code")) continue;
      for (const { 0: word, index } of node.data.matchAll(/(?<!\S)[a-z]{2,20}(?!\S)/gi)) {
        const range = main.ownerDocument.createRange();
        range.setStart(node, index);
        range.setEnd(node, index + word.length);
        const rows = [...range.getClientRects()].filter(({ width }) => width > 0).map(({ top }) => top);
        if (new Set(rows).size > 1) faults.push(word);
      }
    }
    return faults;
  });
}

/** Opens each view in turn, ending on the first, and checks it. */
export async function checkEveryTab(page, check) {
  const tabs = page.getByRole("navigation", { name: "Views" }).getByRole("link");
  await tabs.first().waitFor();
  for (const name of (await tabs.allTextContents()).toReversed()) {
    await showTab(page, name);
    await expect.poll(() => page.locator(".tabs [aria-current]").textContent()).toBe(name);
    await check(name);
  }
}
