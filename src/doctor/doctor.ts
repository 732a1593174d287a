import { accessSync, constants, existsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import pLimit from "p-limit";
import { readErrorMessage } from "../base/errors.js";
import type { Host } from "../base/host.js";
import { stateFolder } from "../base/state-folder.js";
import { loadConfig } from "../config/config.js";
import { DEFAULT_LIMITS, type Limits, MAX_SEATS } from "../config/schema.js";
import { chooseSeats } from "../config/tables.js";
import { maskedCopy } from "../runs/journal-masking.js";
import type { Seat } from "../seats/seat.js";
import { sandboxWithoutNetwork } from "../table/diagnosis.js";
import { createSeatMasker, refuseInsideSeat } from "../table/seating.js";
import type { Check, DoctorReport, SeatReport } from "./check.js";
import { checkChoice } from "./choice.js";
import { checkCliSeat } from "./cli-seat.js";
import { checkLive } from "./live.js";
import { checkSkill } from "./skill.js";

export interface DoctorOptions {
  config?: string | undefined;
  table?: string | undefined;
  seats?: string[] | undefined;
  live?: boolean | undefined;
}

/** The checks that cost no quota. */
async function runFreeChecks(seat: Seat, host: Host): Promise<Check[]> {
  switch (seat.kind) {
    case undefined:
    case "cli":
      return checkCliSeat(seat, host);
    case "thread":
      return (await import("./thread-seat.js")).checkThreadSeat(seat, host);
    case "api":
      return (await import("./api-seat.js")).checkApiSeat(seat, host);
    case "super-agents":
      return (await import("./super-agents-seat.js")).checkSuperAgentsSeat(seat, host);
  }
}

async function examineSeat(seat: Seat, limits: Limits, live: boolean, host: Host): Promise<SeatReport> {
  let checks = await runFreeChecks(seat, host).catch((error: unknown): Check[] => [
    {
      name: "setup",
      status: "problem",
      message: readErrorMessage(error),
      hint: "Check that the temporary folder (TMPDIR) is writable.",
    },
  ]);
  const isProblem = (check: Check): boolean => check.status === "problem";
  // A login check can be wrong about a gateway or a key, and a real answer overrules it.
  if (live && checks.every((check) => !isProblem(check) || check.name === "login")) {
    const { call, toolUse } = await checkLive(seat, limits, host);
    checks = [
      ...checks.filter(
        (check) => isProblem(call) || check.name !== "login" || ["ok", "warning"].includes(check.status),
      ),
      ...(toolUse ? [toolUse] : []),
      call,
    ];
  }
  return { id: seat.id, label: seat.label, kind: seat.kind ?? "cli", usable: !checks.some(isProblem), checks };
}

function checkStateFolder(host: Host): Check {
  const folder = stateFolder(host);
  let nearest = folder;
  while (!existsSync(nearest) && dirname(nearest) !== nearest) nearest = dirname(nearest);
  try {
    accessSync(nearest, constants.W_OK);
    if (statSync(nearest).isDirectory()) return { name: "state", status: "ok", message: folder };
  } catch {
    // Reported below.
  }
  return {
    name: "state",
    status: "warning",
    message: `${folder} is not writable, so runs cannot be saved`,
    hint: "Set SUPERBRAIN_HOME to a writable folder.",
  };
}

/** A bad config is a UsageError; whatever else is wrong is in the report. */
export async function examine(options: DoctorOptions, host: Host): Promise<DoctorReport> {
  const live = options.live ?? false;
  if (live) refuseInsideSeat(host);
  const config = loadConfig(options.config, host);
  const table = chooseSeats(config, options);
  const { chair } = table;
  const hasOwnChair = chair && !options.seats?.length && !table.seats.some(({ id }) => id === chair.id);
  const chosen = hasOwnChair ? [...table.seats, chair] : table.seats;
  // A thread seat looks its backend up in the same config.
  const seated = { ...host, env: { ...host.env, SUPERBRAIN_CONFIG: config.path } };
  const seats = await pLimit(MAX_SEATS).map(chosen, (seat) =>
    examineSeat(seat, { ...DEFAULT_LIMITS, ...table.limits }, live, seated),
  );
  const sandbox = sandboxWithoutNetwork(host);
  const checks: Check[] = [
    { name: "config", status: "ok", message: config.path ?? "the built-in table" },
    ...checkChoice(config, table, seats),
    checkStateFolder(host),
    ...checkSkill(host),
  ];
  if (sandbox) checks.push({ name: "sandbox", status: "warning", ...sandbox });
  if (!live)
    checks.push({
      name: "live call",
      status: "not_checked",
      message: "keys, quota and network; doctor --live tries them",
    });

  const usable = seats.slice(0, table.seats.length).filter((seat) => seat.usable).length;
  const quorum = Math.min(table.quorum, table.seats.length);
  return maskedCopy(
    { ok: usable >= quorum, quorum, usable, config_path: config.path ?? null, checks, seats },
    createSeatMasker(chosen, host),
  );
}
