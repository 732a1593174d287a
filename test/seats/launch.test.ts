import { describe, expect, test } from "vitest";
import { createProfile } from "../../src/agent/profile.js";
import { seatFromObject } from "../../src/config/library-options.js";
import { seatFromSpec } from "../../src/config/seats.js";
import { buildLaunch, dropOption } from "../../src/seats/launch/build.js";
import { VENDORS } from "../../src/seats/vendors/registry.js";
import { readFixture } from "../released/snapshot.js";

const host = { cwd: "/project", env: { HOME: "/home/user" }, platform: "linux" };
const seat = (fields) => seatFromObject(fields, host);
const readCopy = (name) => JSON.parse(readFixture(`presets-0.1.0/${name}.json`));
const asSeat = { mode: "once", access: "none", isolated: true, env: {}, dir: "/seat" };
const asThreadSeat = { ...asSeat, mode: "session" };

/** The tools that are switched off by name grow with each version of a program. */
function withoutToolLists(launch) {
  const namesTools = (at) => launch.args[at] === "--exclude-tools" || /^tools\./.test(launch.args[at + 1]);
  return { ...launch, args: launch.args.filter((_, at) => !namesTools(at) && !namesTools(at - 1)) };
}

describe.each(Object.keys(VENDORS))("%s", (name) => {
  test("a copy of its 0.1.0 preset, or of that preset's args, is the same thread seat as the preset", () => {
    const { args, optional_args = [] } = readCopy(name);
    const { env, files } = seatFromSpec(name);
    const launch = (chosen) => withoutToolLists(buildLaunch(chosen, asThreadSeat));
    const expected = launch(seatFromSpec(name));
    // A copy keeps its own variables and files, such as the number of retries.
    expect(launch(seat({ ...readCopy(name), env, files }))).toEqual(expected);
    expect(launch(seat({ extends: name, args, optional_args }))).toEqual(expected);
  });
});

test("a seat's own args replace the preset's, in a call and in a thread seat", () => {
  const own = seat({ extends: "codex", args: ["exec", "-c", "model_provider=own", "-"], optional_args: [] });
  expect(buildLaunch(own, asSeat).args).toEqual(["exec", "-c", "model_provider=own", "-"]);
  expect(buildLaunch(own, asThreadSeat).args).toEqual(["app-server", "-c", "model_provider=own"]);
});

test("one group can be replaced, for every route that names it", () => {
  const own = seat({ extends: "gemini", arg_groups: { once: ["--format", "~/plain"] } });
  for (const access of ["none", "read"]) {
    const { args } = buildLaunch(own, { ...asSeat, access, workspace: "/project" });
    expect(args.join(" ")).toMatch(/--policy policy\.toml .* --format \/home\/user\/plain/);
  }
  expect(buildLaunch(own, asThreadSeat).args).not.toContain("--format");
});

test.each([{ args: ["{@isolaton}"] }, { arg_groups: { once: ["{@isolation}"] } }])("%j is refused", (fields) => {
  expect(() => seat({ extends: "gemini", ...fields })).toThrow(/arg_groups has no group for \{@isolat/);
});

test("only an optional argument can be dropped, and only once", () => {
  const codex = seatFromSpec("codex");
  const reduced = dropOption(codex, asSeat, "goals");
  expect(buildLaunch(codex, reduced).args).not.toContain("features.goals=false");
  expect(dropOption(codex, reduced, "goals")).toBeUndefined();
  expect(dropOption(codex, asSeat, "features.hooks")).toBeUndefined();
});

test("an agent's instructions are not searched for placeholders", () => {
  const agent = { instructions: "Keep {dir} and {model}.", tools: [] };
  const options = { ...asSeat, access: "read", isolated: false, prompt: "{model}", agent };
  const [claude, codex] = ["claude:opus", "codex:o3"].map((spec) => buildLaunch(seatFromSpec(spec), options));
  expect([claude.files["instructions.md"], claude.input]).toEqual([agent.instructions, "{model}"]);
  expect(codex.args).toContain(`developer_instructions="${agent.instructions}"`);
});

test("an agent's vendor is declared, or is the id of a copied preset, and is never an alias", () => {
  const findRuntime = (fields) => createProfile({ seat: fields }, host).runtime.name;
  expect(findRuntime(readCopy("codex"))).toBe("codex");
  expect(seatFromSpec("claude:opus", [seat(readCopy("claude"))]).vendor).toBe("claude");
  expect(findRuntime({ ...readCopy("claude"), id: "mine", vendor: "claude" })).toBe("claude");
  expect(() => findRuntime({ extends: "kimi", aliases: ["claude"] })).toThrow("cannot be run as an agent");
});
