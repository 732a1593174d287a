import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { currentHost } from "../../src/base/host.js";
import { findProgram } from "../../src/process/executable.js";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

export const PHONE = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true };

/**
 * Starts Chromium for a test file, and returns a function that opens a page. A test fails if its page throws,
 * breaks its content policy, opens a dialog or asks for anything that is not below its own address.
 */
export function withChromium() {
  let browser;
  beforeAll(async () => {
    const program = NAMES.map((name) => findProgram(name, currentHost())).find(Boolean);
    if (!program) throw new Error(`None of ${NAMES.join(", ")} is on PATH. On Debian: apt-get install chromium`);
    browser = await chromium.launch({ executablePath: program.path, args: ["--disable-gpu", "--disable-quic"] });
  });
  afterAll(() => browser?.close());

  return async function open(url, options = {}) {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, ...options });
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
export const expectText = (locator) => expect.poll(async () => (await locator.innerText()).replace(/\s+/g, " "));
