import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { DoctorReport } from "../../src/doctor/check.js";
import { DEFAULT_SEATS, forEachSeat, ONE_SHOT_SEATS, OTHER_SEATS } from "./consult.js";
import { sandbox } from "./harness.js";
import { plantPrivateSetup } from "./private-setup.js";
import { type Sandbox, senderOf } from "./sandbox.js";

async function doctor(box: Sandbox, seats: readonly string[], ...args: string[]) {
  const chosen = seats.flatMap((seat) => ["--seat", seat]);
  const { stdout, exitCode } = await box.superbrain(["doctor", "--json", ...chosen, ...args]);
  const report: DoctorReport = JSON.parse(stdout);
  const statuses = (name: string) =>
    Object.fromEntries(report.seats.map(({ id, checks }) => [id, checks.find((check) => check.name === name)?.status]));
  return { exitCode, statuses, stdout };
}

test("doctor reads the default table's versions and logins without a model call", async () => {
  const box = await sandbox();
  const planted = plantPrivateSetup(box);

  const { exitCode, statuses, stdout } = await doctor(box, []);

  expect(statuses("version")).toEqual(forEachSeat([...DEFAULT_SEATS, "qoderclicn"], "ok"));
  expect(statuses("login")).toEqual({ claude: "warning", codex: "ok", kimi: "ok", qoderclicn: "problem" });
  expect(stdout).toContain("ANTHROPIC_API_KEY");
  expect(exitCode).toBe(0);
  expect(box.service.requests).toEqual([]);
  expect(planted.ran()).toEqual([]);
});

test("doctor finds that nobody is logged in", async () => {
  const box = await sandbox();
  for (const key of ["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "MOCK_KEY"]) delete box.env[key];
  rmSync(join(box.home, ".kimi-code/config.toml"));

  const { exitCode, statuses } = await doctor(box, DEFAULT_SEATS);

  expect(statuses("login")).toEqual(forEachSeat(DEFAULT_SEATS, "problem"));
  expect(exitCode).toBe(1);
});

test("doctor --live calls each seat once, and finds the key that is rejected", async () => {
  const box = await sandbox((request) => (senderOf(request) === "kimi" ? { status: 401 } : "OK"));

  const { statuses } = await doctor(box, DEFAULT_SEATS, "--live");

  expect(statuses("live call")).toEqual({ claude: "ok", codex: "ok", kimi: "problem" });
  expect(statuses("tool use")).toEqual({ claude: "ok", codex: "ok", kimi: undefined });
  expect(box.service.requests.map(senderOf).sort()).toEqual(DEFAULT_SEATS);
});

test("doctor says which logins it cannot check, the Python kimi's among them", async () => {
  const box = await sandbox();
  box.usePythonKimi();
  const seats = ["kimi", ...OTHER_SEATS, ...ONE_SHOT_SEATS];

  const { exitCode, statuses } = await doctor(box, seats);

  expect(statuses("version")).toEqual(forEachSeat(seats, "ok"));
  expect(statuses("login")).toEqual(forEachSeat(seats, "not_checked"));
  expect(exitCode).toBe(0);
});
