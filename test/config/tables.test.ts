import { expect, test } from "vitest";
import { loadConfig } from "../../src/config/config.js";
import { seatFromSpec } from "../../src/config/seats.js";
import { initConfig } from "../../src/config/starter.js";
import { chooseTable } from "../../src/config/tables.js";
import { planFollowUp } from "../../src/consult/follow-up.js";
import { planConsultation } from "../../src/consult/plan.js";
import { consult } from "../../src/index.js";
import { planConfined } from "../../src/mcp/confinement.js";
import { seatHash } from "../../src/table/seating.js";
import { sandbox } from "../support/sandbox.js";

function refusalFrom(action) {
  try {
    action();
  } catch ({ message, hint }) {
    return `${message} ${hint}`;
  }
}

function withTables() {
  const box = sandbox();
  box.config([{ extends: "claude", executable: "my-claude" }, "codex", "gemini"], {
    quorum: 3,
    limits: { seat_timeout_s: 50, max_request_chars: 5000 },
    tables: {
      quick: { seats: ["claude:haiku", "kimi"], rounds: 1 },
      deep: {
        seats: [{ extends: "claude", model: "opus" }, { extends: "codex", effort: "medium" }, "gemini"],
        effort: "high",
        chair: "claude",
        limits: { seat_timeout_s: 900 },
      },
    },
  });
  const plan = (options) => planConsultation({ request: { question: "Q" }, ...options }, box.host);
  return { box, plan };
}

test("a table brings its seats, chair, rounds and limits, over the config's", async () => {
  const { box, plan } = withTables();
  const deep = await plan({ table: "deep" });
  expect(deep.seats.map(({ effort }) => effort)).toEqual(["high", "medium", undefined]);
  expect(deep.chair).toMatchObject({ executable: "my-claude", model: "opus", effort: "high" });
  expect(deep.limits).toMatchObject({ seat_timeout_s: 900, max_request_chars: 5000 });
  const quick = await planConfined({ request: { question: "Q" }, table: "quick" }, box.host);
  expect(quick.header).toMatchObject({ table: "quick", planned_rounds: 1, quorum: 2 });
  expect(quick.seats[0]).toMatchObject({ id: "claude-haiku", executable: "my-claude" });
});

test("flags override a table", async () => {
  const { plan } = withTables();
  const deep = await plan({ table: "deep", effort: "low", chair: "codex", overrides: { timeout_s: 7 } });
  expect([...deep.seats, deep.chair].map(({ effort }) => effort)).toEqual(["low", "low", undefined, "low"]);
  expect(deep.limits.seat_timeout_s).toBe(7);
  expect(deep.warnings).toEqual([expect.stringMatching(/effort cannot be passed to Gemini/)]);
  const quick = await plan({ table: "quick", rounds: 2, seats: ["kimi", "codex"] });
  expect(quick.header).toMatchObject({ planned_rounds: 2, seats: [{ id: "kimi" }, { id: "codex" }] });
});

test("only a seat that takes the effort gets another hash", async () => {
  const { plan } = withTables();
  const [plain, high] = await Promise.all([plan({}), plan({ effort: "high" })]);
  const isSame = (seat, index) => seatHash(seat, "") === seatHash(high.seats[index], "");
  expect(plain.seats.map(isSame)).toEqual([false, false, true]);
});

test.each([
  [{ table: "depe" }, 'Did you mean "deep"?'],
  [{ table: "constructor" }, "Use one of: quick, deep."],
  [{ seats: ["deep", "codex"] }, "--table deep"],
])("the choice %j is refused with a fix", (choice, fix) => {
  expect(refusalFrom(() => chooseTable(loadConfig(undefined, withTables().box.host), choice))).toContain(fix);
});

test.each([
  [{ seats: ["claude"] }, /tables\.t\.seats has 1 seat/],
  [{ seats: ["claude", "codx"] }, /tables\.t\.seats\[1\].*"codex"/],
  [{ quorum: 3 }, /tables\.t\.quorum is 3/],
  [{ chair: "nobody" }, /tables\.t\.chair names "nobody"/],
  [{ efort: "high" }, /Did you mean "effort"/],
])("the table %j is refused with its place", (table, message) => {
  const box = sandbox();
  box.config(["claude", "codex"], { tables: { t: table } });
  expect(refusalFrom(() => loadConfig(undefined, box.host))).toMatch(message);
});

test.each([
  ["claude:opus:high", "opus", "high"],
  ["codex:high", undefined, "high"],
  ["codex::low", undefined, "low"],
  ["openrouter:vendor/model:free", "vendor/model:free", undefined],
  ["anthropic:claude-opus-4-6:max", "claude-opus-4-6", "max"],
  ["ollama:mine:high", "mine:high", undefined],
])("%s is model %s at effort %s", (spec, model, effort) => {
  const seat = seatFromSpec(spec);
  expect([seat.model, seat.effort]).toEqual([model, effort]);
});

test.each([
  ["gemini:pro:high", "Write it as gemini:pro"],
  ["anthropic:high", "anthropic:MODEL:high"],
  ["opus", "claude:opus"],
  ["claude/opus", "claude:opus"],
  ["claude,codex", "--seat claude --seat codex"],
  ["Claude", 'Did you mean "claude"?'],
])("%s gets the hint %s", (spec, hint) => {
  expect(refusalFrom(() => seatFromSpec(spec))).toContain(hint);
});

test.each([
  [["claude"], ["claude-haiku", "claude-sonnet"], ["claude-opus", "claude-sonnet"]],
  [
    ["claude", "codex", "gemini"],
    ["claude-haiku", "codex"],
    ["claude-opus", "codex", "gemini-pro"],
  ],
])("init makes tables of %j that load", (installed, quick, deep) => {
  const box = sandbox();
  for (const name of installed) box.install(name);
  initConfig(false, box.host);
  const { tables } = loadConfig(undefined, box.host);
  expect([...tables.values()].map(({ seats }) => seats.map(({ id }) => id))).toEqual([quick, deep]);
});

test("instructions reach one seat in both rounds, and resume and follow-up keep the table and the effort", async () => {
  const box = sandbox();
  const own = { extends: "alpha", instructions: "Think of security first." };
  const beta = box.seat("beta", { exit: 1, stdout: "" }, { effort_args: ["--effort", "{effort}"] });
  box.config([box.seat("alpha"), box.seat("gamma")], { tables: { deep: { seats: [own, beta, "gamma"] } } });
  const { id, status } = await consult("Q", { table: "deep", effort: "low", cwd: box.project, env: box.env });
  expect(status).toBe("partial");
  box.script("beta", {});
  expect((await box.json(["resume", id])).json).toMatchObject({ status: "complete", table: "deep" });

  const told = (seat) => box.calls(seat).map(({ prompt }) => prompt.endsWith(own.instructions));
  expect(told("alpha")).toEqual([true, true]);
  expect(box.calls("gamma").some(({ prompt }) => prompt.includes(own.instructions))).toBe(false);
  expect(box.calls("beta").at(-1).args).toEqual(["--effort", "low"]);
  const { seats } = await planFollowUp(id, { request: { question: "More?" } }, box.host);
  expect(seats).toMatchObject([{ instructions: own.instructions }, { effort: "low" }, { id: "gamma" }]);
});

test("with two of the default CLIs, the digest says so once and points to init, as doctor does", async () => {
  const box = sandbox();
  box.install("claude", { format: "claude-json" });
  box.install("codex", { format: "codex-jsonl" });
  const { stdout, exitCode } = await box.run(["consult", "Q", "--rounds", "1"]);
  expect([exitCode, box.audit().status]).toEqual([0, "partial"]);
  expect(stdout).toMatch(/^Of the default seats, Kimi.* and Qoder.* are not installed\..*superbrain init/m);
  expect(stdout).not.toMatch(/resume|Failures/);
  expect((await box.run(["doctor"])).stdout).toContain("superbrain init");
});
