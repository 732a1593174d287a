import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CHOICES, serve, voting } from "../inspector/serve.js";
import { sandbox } from "../support/sandbox.js";
import { expectText, region, showTab, withBrowser } from "./browser.js";

const open = withBrowser();

const saying = (text) => `${JSON.stringify({ type: "assistant", message: { content: [{ type: "text", text }] } })}\n`;
const rowsOf = async (panel) => (await panel.getByRole("row").allInnerTexts()).map((row) => row.replace(/\s+/g, " "));

/** Forwards a port, as ssh would, and can break its connections. */
async function forwarded(port) {
  const sockets = [];
  const link = { port: 0, down: false, requests: "", cut: () => sockets.map((socket) => socket.destroy()) };
  const server = createServer((near) => {
    if (link.down) return void near.destroy();
    const far = connect(port, "127.0.0.1");
    for (const socket of [near, far]) sockets.push(socket.on("error", () => {}));
    near.on("data", (chunk) => (link.requests += chunk));
    near.pipe(far).pipe(near);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    link.cut();
    server.close();
  });
  return Object.assign(link, { port: server.address().port });
}

test("a run of another process appears, streams, survives a broken connection and ends as the digest says", async () => {
  const box = sandbox();
  const gate = join(box.root, "gate");
  const slow = { format: "claude-json", rounds: [{ first: saying("Thinking **aloud**.\n"), gate }] };
  box.table({ ash: voting("SQLite"), elm: voting("Postgres", "SQLite", slow), oak: voting("Postgres") });
  const { url, port } = await serve(box);
  const link = await forwarded(port);
  const page = await open(url.replace(`:${port}/`, `:${link.port}/`));
  await page.getByRole("heading", { name: "No runs yet" }).waitFor();

  const consult = box.run(["consult", "Which store?", ...CHOICES]);
  await expectText(region(page, "Elm").locator(".prose strong")).toBe("aloud");
  await expectText(page.getByRole("status")).toBe("running 2 of 3 seats answered in round 1");
  await expectText(page.getByRole("navigation", { name: "Runs" }).getByRole("link")).toContain("running");
  await expectText(region(page, "Split")).toContain("Round 1: so far");
  expect(await page.locator(".leader").or(region(page, "Dissent")).count()).toBe(0);

  link.down = true;
  link.cut();
  await expectText(page.getByRole("main").getByRole("alert")).toContain("is not responding");
  const seen = box.journal().length;
  box.write(gate, "");
  const { stdout: digest } = await consult;
  link.down = false;

  await expectText(page.getByRole("status")).toBe("complete 3 of 3 seats answered");
  expect(link.requests).toMatch(new RegExp(`last-event-id: ${seen}\r`, "i"));
  expect(await rowsOf(region(page, "Split"))).toEqual([
    "Answer Round 1 Round 2",
    "SQLite 1 Ash 2 Ash Elm moved",
    "Postgres 2 Elm Oak 1 Oak",
  ]);
  const findings = await page.locator(".report-lines li").allInnerTexts();
  expect(findings).toContain("Oak holds Postgres: Use Postgres.");
  for (const finding of findings) expect(digest.replaceAll("**", "")).toContain(finding);
  await page.getByRole("button", { name: "Round 1" }).click();
  await expectText(region(page, "Elm")).toContain("Use Postgres.");

  await showTab(page, "changes");
  await expectText(region(page, "Oak").locator("del").first()).toContain("many");
  await expectText(region(page, "Oak").locator("ins").first()).toContain("few");
  await showTab(page, "timeline");
  await expectText(region(page, "Usage").locator("tfoot")).toMatch(/ 200 – 20 ~\$0\.0200/);
  expect(await region(page, "Calls").getByRole("listitem").count()).toBe(6);
});

test("failures show their fixes, a killed run reads as stopped, and a resume and a verdict arrive", async () => {
  const box = sandbox();
  const rejected = { stdout: "", stderr: "Error: 401 Unauthorized: invalid api key", exit: 1 };
  box.table({
    ash: voting("SQLite"),
    elm: voting("Postgres", "Postgres", { rounds: [{}, { hang: true }] }),
    oak: rejected,
  });
  const baseline = box.write("view.txt", "I would wait a year before choosing.");
  const consult = box.run(["consult", "Which store?", ...CHOICES, "--baseline", baseline]);
  const page = await open((await serve(box)).url);
  await expectText(page.getByRole("status")).toContain("1 of 3 seats answered in round 2");
  await expectText(region(page, "Oak")).toMatch(/not logged in: .*401.* Fix: Log in again/);

  await expect.poll(() => box.calls("elm")).toHaveLength(2);
  consult.kill("SIGKILL");
  await expectText(page.locator(".heading")).toMatch(/^failed .*Stopped early: .*superbrain resume/);
  await expectText(region(page, "Elm")).toMatch(/cancelled: .* Its answer in round 1 Postgres/);
  await expectText(region(page, "Dissent")).toContain("Elm holds Postgres");
  expect(await rowsOf(region(page, "Split"))).toContain("Failed 1 Oak 1 Elm");

  box.script("elm", voting("Postgres"));
  await box.run(["resume", "last", "--json"]);
  await expectText(page.locator(".heading")).toMatch(/^partial .*Resumed: 3 finished calls/);
  await expectText(region(page, "Split")).toContain("Round 2: a tie");
  expect(await page.locator(".leader").count()).toBe(0);

  await box.run(["verdict", "last", "SQLite for now.", "--sided-with", "ash"]);
  await expectText(region(page, "Verdict")).toContain("SQLite for now. Sided with Ash");
  await showTab(page, "timeline");
  await expectText(region(page, "Usage")).toMatch(/Elm round 2 – cancelled .* Elm round 2, attempt 2 – answered/);
});

test("a prompt is shown exactly as sent, with its stand-ins marked", async () => {
  const box = sandbox();
  box.env.MY_API_KEY = "quiet9heron4lamp";
  box.table({ ash: { text: "I am Ash, and I say yes." }, elm: {} });
  await box.run(["consult", "Is quiet9heron4lamp a good key?"]);
  const page = await open((await serve(box)).url);
  await expectText(region(page, "Positions")).toContain("It begins: I am Ash");
  await expectText(region(page, "Points")).toContain("not counted");
  await showTab(page, "prompts");
  await page.getByRole("button", { name: "Elm round 2" }).click();

  const sent = page.locator("pre.sent");
  await expect.poll(() => sent.textContent()).toBe(box.calls("elm")[1].prompt);
  expect(await sent.textContent()).toContain("I am Peer A");
  expect(await sent.locator(".secret").innerText()).toMatch(/^\[masked:/);
  expect(await sent.locator(".stand-in").first().getAttribute("data-name")).toBe("Ash");
});

test("the demo plays a vote to its verdict, which opens the baseline, and holds a review and an open question", async () => {
  const page = await open((await serve(sandbox(), ["--demo"])).url);
  await expectText(region(page, "Baseline")).toContain("I would lock the row");
  await expectText(page.locator(".heading")).toContain("No model was called.");
  await expectText(region(page, "Who moved")).toContain("Birch (Row lock → Idempotency key)");
  const runs = page.getByRole("navigation", { name: "Runs" }).getByRole("link");
  await runs.nth(1).click();
  await expectText(page.locator(".finding").first()).toMatch(/ confirmed .* confirms /);
  await page.locator(".code [aria-current]").first().waitFor();
  await runs.nth(2).click();
  await expectText(region(page, "Points")).toMatch(/Agreed .* Contested /);
});
