import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadConfig } from "../../src/config/config.js";
import { userConfigPath } from "../../src/config/paths.js";
import { HASHED_FIELDS } from "../../src/seats/seat.js";
import { sandbox } from "../support/sandbox.js";

const MINE = {
  id: "mine",
  label: "我的",
  executable: "~/bin/ask",
  args: [],
  prompt_transport: "stdin",
  output_format: "text",
};
const CLEAN = JSON.stringify({ seats: ["claude", MINE], quorum: 2 }, null, 2);

function load(content) {
  const box = sandbox();
  try {
    return { box, config: loadConfig(box.write("config.json", content), box.host) };
  } catch (error) {
    return { box, complaint: `${error.message} ${error.hint}` };
  }
}

describe("a config as people save it", () => {
  const utf16 = (text) => Buffer.from(text, "utf16le");
  test.each([
    ["a BOM", `\ufeff${CLEAN}`],
    ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
    ["UTF-16", utf16(`\ufeff${CLEAN}`)],
    ["big-endian UTF-16", utf16(`\ufeff${CLEAN}`).swap16()],
    ["comments", `// mine\n${CLEAN.replace('"quorum"', '/* two */ "quorum"')}`],
    ["trailing commas", CLEAN.replace('"text"', '"text",').replace(": 2", ": 2,")],
    ["no-break spaces", CLEAN.replaceAll("  ", "\u00a0\u00a0")],
  ])("with %s reads as the clean file", (_, content) => {
    const { box, config } = load(content);
    const expected = { ...MINE, executable: join(box.home, "bin/ask") };
    expect(config.seats[1]).toEqual({ ...expected, [HASHED_FIELDS]: expected });
  });
});

describe("a bad config names the line, the field and the fix", () => {
  const withSeat = (changes) => JSON.stringify({ seats: ["claude", { ...MINE, ...changes }] }, null, 2);
  test.each([
    [CLEAN.replace("quorum", "qourum"), /config\.json:13: qourum is not a known field.*Did you mean "quorum"/],
    [CLEAN.replace("executable", "exectuable"), /:7: seats\[1\]\.exectuable .*Did you mean "executable"/],
    [CLEAN.replace('"claude"', '"cluade"'), /:3: seats\[0\] names "cluade".*Did you mean "claude"/],
    [CLEAN.replace('"claude",', '"claude"'), /:4: .*comma/],
    [CLEAN.replace('"quorum"', "“quorum”"), /:13: .*straight double quotes/],
    [CLEAN.replace("~/bin/ask", "C:\\Users\\me"), /:7: .*backslash/],
    [CLEAN.replace('"quorum": 2', '"quorum": 2, "quorum": 3'), /:13: "quorum" is given twice/],
    [CLEAN.replace(": 2", ': "2"'), /:13: quorum .*number, without quotes/],
    [CLEAN.replace(": 2", ": 3"), /quorum is 3, but there are 2 seats/],
    [withSeat({ output_format: "json" }), /seats\[1\]\.output_format .*"claude-json"/],
    [withSeat({ prompt_transport: undefined }), /seats\[1\]\.prompt_transport is missing.*"stdin", "argv"/],
    [withSeat({ args: ["{prompt}"] }), /args holds \{prompt\}.*"argv"/],
    [withSeat({ id: "../up" }), /seats\[1\]\.id .*letters/],
    [withSeat({ id: "Claude" }), /seats\[1\]\.id repeats/],
    [withSeat({ files: { "../escape": "" } }), /files.*stays in the seat's folder/],
    [withSeat({ model: "--yolo" }), /model .*no leading dash/],
    [withSeat({ kind: "robot" }), /kind .*"api"/],
    [withSeat({ extends: "kodex" }), /extends .*Did you mean "codex"/],
    ['{"seats": ["claude"]}', /seats has 1 seat.*2 to 4/],
    ['{"seats": ["claude", "codex"], "limits": {"seat_timeout": 5}}', /limits\.seat_timeout .*"seat_timeout_s"/],
    ['{"seats": ["claude", "codex"], "limits": {"total_timeout_s": 0}}', /limits\.total_timeout_s .*more than 0/],
    ['{"seats": ["claude", "codex"], "schema_version": 2}', /schema_version/],
    [withSeat({ label: "two\nlines" }), /label .*one line/],
    [`\`\`\`json\n${CLEAN}\n\`\`\``, /:1: .*Markdown fence/],
    ["[]", /object/],
    ["", /is empty/],
    [Buffer.from('{\n"a": "caf\xe9"}', "latin1"), /:2: .*Save it as UTF-8/],
    [Buffer.from(CLEAN, "utf16le"), /:1: .*UTF-16 with no byte order mark.*Save it as UTF-8/],
    ["[".repeat(200_000), /at most 64 levels/],
    [" ".repeat(1_000_001), /at most 1,000,000 bytes/],
  ])("case %#", (content, expected) => {
    expect(load(content).complaint).toMatch(expected);
  });
});

test("extends keeps the preset's isolation and adds to its env", () => {
  const { config } = load({ seats: ["claude", { extends: "claude", id: "deep", model: "opus", env: { EXTRA: "1" } }] });
  const [plain, deep] = config.seats;
  expect(deep).toMatchObject({
    id: "deep",
    label: "Claude (opus)",
    args: plain.args,
    env: { ...plain.env, EXTRA: "1" },
  });
});

test("the first config found wins whole, and one in the working folder is ignored", () => {
  const box = sandbox();
  const idsFor = (given?) => loadConfig(given, box.host).seats.map(({ id }) => id);
  for (const name of ["config.json", "superbrain.json", ".superbrain.json"])
    box.write(name, { seats: ["gemini", "qwen"] });
  expect(idsFor()).toEqual(["claude", "codex", "kimi", "qoderclicn"]);
  box.write(userConfigPath(box.host), { seats: ["claude", "kimi"], limits: { seat_timeout_s: 5 } });
  expect(idsFor()).toEqual(["claude", "kimi"]);
  box.config(["codex", "opencode"]);
  expect(idsFor()).toEqual(["codex", "opencode"]);
  expect(loadConfig(undefined, box.host).limits).toEqual({});
  expect(idsFor("config.json")).toEqual(["gemini", "qwen"]);
});

describe("bad usage exits with 2 before any seat starts", () => {
  const asRequest = ["consult", "--request", "request.json"];
  test.each([
    [
      asRequest,
      { question: "Q", my_Baseline: "mine" },
      /request\.json:3: my_Baseline is refused.*independently.*--baseline FILE/s,
    ],
    [asRequest, { question: "Q", contxt: "c" }, /contxt.*Did you mean "context"/s],
    [asRequest, { question: " " }, /question/],
    [asRequest, { question: "Q", choices: ["a", "A"] }, /choices\[1\] repeats/],
    [asRequest, { question: "Q", output_schema: { type: "wrong" } }, /output_schema is not a valid JSON Schema/],
    [asRequest, { question: "字".repeat(40_001) }, /40,001 characters.*--max-request-chars/s],
    [["consult", "--request", "/dev/zero"], {}, /at most 8,000,000 bytes/],
    [["consult", "Q", "--config", "missing.json"], {}, /missing\.json: there is no such file/],
    [["consult"], {}, /There is no question/],
    [["consult", "two", "words"], {}, /in quotes/],
    [["consult", "Q", "--timeout", "soon"], {}, /--timeout.*number of seconds/],
    [["consult", "Q", "--seat", "claude"], {}, /claude:opus --seat claude:sonnet/],
    [["consult", "Q", "--seat", "alpha", "--seat", "claude:--yolo"], {}, /no leading dash/],
    [["consult", "Q", "--seat", "alpha", "--seat", "/bin/sh"], {}, /no preset/],
    [["consult", "Q", "--seat", "alpha:big", "--seat", "bravo"], {}, /model_args/],
    [["conslut"], {}, /Did you mean consult/],
  ])("%j", async (args, request, expected) => {
    const box = sandbox();
    box.table({ alpha: {}, bravo: {} });
    box.write("request.json", request);
    const { exitCode, stderr, json } = await box.json(args);
    expect(exitCode).toBe(2);
    expect(stderr).toMatch(expected);
    expect(stderr).not.toMatch(/^\s+at /m);
    expect(Object.keys(json.error)).toEqual(["code", "message", "hint"]);
    expect([box.pids("alpha"), box.runIds()]).toEqual([[], []]);
  });
});
