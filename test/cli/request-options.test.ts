import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { wrapValue } from "../../src/config/check.js";
import { checkRequest } from "../../src/config/request.js";
import { sandbox } from "../support/sandbox.js";

const VIEW = "Keep SQLite, since nobody is there to run a server.";

test.each([
  [{ constraints: "Cheap." }, { constraints: ["Safe."] }, { constraints: ["Cheap.", "Safe."] }],
  [{ constraints: ["Cheap."] }, { constraints: ["Safe."] }, { constraints: ["Cheap.", "Safe."] }],
  [{ context: "Own." }, { context: "Shared." }, { context: "Shared.\n\nOwn." }],
  [{ context: " " }, { context: "Shared." }, { context: "Shared." }],
])("a request's %j and the options' %j are both kept", (own, added, combined) => {
  const document = wrapValue({ question: "Why?", ...own }, "The request", "bad_request");
  expect(checkRequest(document, added)).toMatchObject(combined);
});

test("context and constraints reach the seats, and a follow-up says when it drops a constraint", async () => {
  const box = sandbox();
  box.table({ alpha: {}, beta: {} });
  const options = ["--context", "One machine.", "--constraint", "Cheap.", "--constraint", "Safe."];
  await box.run(["consult", "Which?", ...options, "--baseline-text", VIEW, "--rounds", "1"]);
  const [call] = box.calls("alpha");
  expect(call.prompt).toMatch(/One machine\..*Cheap\..*Safe\./s);
  expect(JSON.stringify(call)).not.toContain(VIEW);
  expect((await box.json(["verdict", "last", "Yes."])).json.baseline.text).toBe(VIEW);

  const more = ["--context", "Now two.", "--constraint", "Safe.", "--dry-run"];
  const { stdout } = await box.run(["follow-up", "last", "And now?", ...more]);
  expect(stdout).toContain("One machine.\n\nNow two.");
  expect(stdout).toContain("The new constraints replace those of run");
});

test.each([
  [["consult", "--request", "request.json", "--context", "More."], /two contexts.*request\.json/],
  [["consult", "Why?", "--context", "A", "--context", "B"], /Give the option once/],
  [["consult", "Why?", "--baseline-text", "-"], /does not read stdin/],
  [["batch", "request.json", "--constraint", " "], /Write some text/],
  [["review", "--baseline", "view.md", "--baseline-text", VIEW], /not both/],
  [["consult", "Why?", "--context", VIEW, "--baseline-text", VIEW], /contains the baseline's text/],
])("%j is refused", async (args, message) => {
  const box = sandbox();
  box.table({ alpha: {}, beta: {} });
  box.write("request.json", { question: "Why?", context: "Some." });
  expect(await box.run(args)).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(message) });
});

test.runIf(process.platform === "linux")("the baseline's text has left our arguments when a seat starts", async () => {
  const box = sandbox();
  box.table({ alpha: { hang: true }, beta: { hang: true } });
  const running = box.run(["consult", "Why?", `--baseline-text=${VIEW}`]);
  await vi.waitUntil(() => box.pids("alpha").length > 0, { timeout: 20_000 });
  expect(readFileSync(`/proc/${running.pid}/cmdline`, "utf8").replaceAll("\0", "")).toBe("superbrain");
  running.kill();
  await running;
});
