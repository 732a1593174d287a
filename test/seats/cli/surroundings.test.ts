// Faults that lie in the user's machine or host, where the obvious advice would be wrong.
import { join } from "node:path";
import { expect, test } from "vitest";
import { seatEnvironment } from "../../../src/process/environment.js";
import { createCliBackend } from "../../../src/seats/cli/backend.js";
import { readPreset } from "../../../src/seats/presets.js";
import { cliSeatSchema } from "../../../src/seats/schemas/cli.js";
import { eventsOf } from "../../support/conformance.js";
import { sandbox } from "../../support/sandbox.js";

function failWith(box, name, stderr) {
  box.write(join(box.bin, name), `#!/bin/sh\nprintf '%s\\n' '${stderr}' >&2\nexit 1\n`, 0o755);
}

async function readError(box, name) {
  const backend = createCliBackend(cliSeatSchema.parse(readPreset(name)), { host: box.host, maxOutputBytes: 10_000 });
  const conversation = backend.open();
  const events = await eventsOf(conversation, "Why?");
  await conversation.close();
  return events.at(-1).error;
}

const MISE = `mise ERROR No version is set for shim: claude
Set a global default version with one of the following:
mise use -g claude@2.1.0
mise ERROR Version: 2026.1.0 linux-x64
mise ERROR Run with --verbose or MISE_VERBOSE=1 for more information`;
const ASDF = `No version is set for command codex
Consider adding one of the following versions in your config file at /tmp/.tool-versions
nodejs 20.1.0
nodejs 22.1.0
nodejs 24.1.0`;

test.each([
  ["claude", "mise", MISE],
  ["codex", "asdf", ASDF],
  ["gemini", "volta", "Volta error: Node is not available.\n\nTo run any Node command, first set a default version"],
])("%s behind a shim of %s fails with the shim's reason", async (name, manager, stderr) => {
  const box = sandbox();
  failWith(box, name, stderr);
  expect(await readError(box, name)).toEqual({
    code: "exit_failure",
    message: expect.stringContaining(stderr.split("\n")[0]),
    hint: expect.stringContaining(`${manager} which ${name}`),
  });
});

test("doctor gives a shim's reason, and does not advise reinstalling", async () => {
  const box = sandbox();
  failWith(box, "claude", MISE);
  const { stdout } = await box.run(["doctor", "--seat", "claude"]);
  expect(stdout).toMatch(/No version is set for shim.*mise use --global/s);
  expect(stdout).not.toContain("Reinstall");
});

test("a program that is installed off PATH is named, not installed again", async () => {
  const box = sandbox();
  const path = box.write(join(box.home, ".claude/local/claude"), "#!/bin/sh\n", 0o755);
  expect(await readError(box, "claude")).toEqual({
    code: "not_installed",
    message: `${path} is not on PATH.`,
    hint: expect.stringContaining("Add its folder to PATH"),
  });
});

test.each([
  "Error authenticating: IneligibleTierError: This client is no longer supported for Gemini Code Assist for individuals.",
  "Please set an Auth method in your settings.json",
])("gemini is told which logins can work after: %s", async (stderr) => {
  const box = sandbox();
  failWith(box, "gemini", stderr);
  const { code, hint } = await readError(box, "gemini");
  expect(code).toBe("not_logged_in");
  expect(hint).toMatch(/^(?!Run: ).*key.*Vertex.*enterprise/is);
});

test("a login that is missing inside Codex's sandbox is put down to the sandbox", async () => {
  const box = sandbox();
  const loggedOut = { "auth status": { stdout: '{"loggedIn": false}', exit: 1 } };
  box.install("claude", { commands: loggedOut, stdout: "", stderr: "Not logged in · Please run /login", exit: 1 });
  box.config(["claude", box.seat("other")]);
  expect((await readError(box, "claude")).hint).toBe("Run: claude auth login");
  box.env.CODEX_SANDBOX = "seatbelt";
  for (const command of [["doctor"], ["consult", "Why?"]]) {
    const { stdout, stderr } = await box.run(command);
    expect(stdout + stderr).toContain("Codex's sandbox");
    expect(stdout + stderr).not.toContain("claude auth login");
  }
});

test("a provider is dropped only when the host manages it", () => {
  const provider = { ANTHROPIC_BASE_URL: "url", ANTHROPIC_AUTH_TOKEN: "token", ANTHROPIC_DEFAULT_OPUS_MODEL: "opus" };
  const markers = {
    CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST: "1",
    CLAUDE_CODE_HOST_AUTH_ENV_VAR: "ANTHROPIC_AUTH_TOKEN",
    CLAUDE_CODE_SDK_HAS_HOST_AUTH_REFRESH: "1",
  };
  expect(seatEnvironment({ ...provider, ...markers, OWN: "1" })).toEqual({ OWN: "1", SUPERBRAIN_SEAT: "1" });
  expect(seatEnvironment(provider)).toMatchObject(provider);
  expect(seatEnvironment({ ...provider, CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST: "0" })).toMatchObject(provider);
});

test("calls that start together all find the variant of an older program", async () => {
  const box = sandbox();
  box.install("qwen", { rejects: ["--safe-mode"], commands: { "--version": { stdout: "0.15.10\n" } } });
  const backend = createCliBackend(cliSeatSchema.parse(readPreset("qwen")), { host: box.host, maxOutputBytes: 10_000 });
  const conversations = [backend.open(), backend.open()];
  const turns = await Promise.all(conversations.map((conversation) => eventsOf(conversation, "Why?")));
  await Promise.all(conversations.map((conversation) => conversation.close()));
  expect(turns.map((events) => events.at(-1).type)).toEqual(["completed", "completed"]);
  expect(box.calls("qwen")[0].env.QWEN_CODE_SYSTEM_DEFAULTS_PATH).toBe(join(box.home, ".qwen/settings.json"));
});
