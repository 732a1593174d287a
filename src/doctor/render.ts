import { parseHint } from "../base/errors.js";
import { counted, printableLine } from "../base/text.js";
import type { Check, DoctorReport } from "./check.js";

const MARKS: Record<Check["status"], string> = { ok: "✓", warning: "!", problem: "✗", not_checked: "-" };

function renderChecks(checks: Check[], indent: string): string[] {
  return checks.flatMap(({ name, status, message, hint }) => [
    `${indent}${MARKS[status]} ${name}: ${status === "not_checked" ? `not checked (${message})` : message}`,
    ...(hint ? [`${indent}  Fix: ${parseHint(hint).text}`] : []),
  ]);
}

function suggestOtherSeats(configPath: string | null): string[] {
  return [
    ...(configPath ? [] : ["To seat the CLIs that you have installed: superbrain init"]),
    "One CLI can fill two seats: --seat claude:opus --seat claude:sonnet",
    "To see a consultation with no account: superbrain demo",
  ];
}

export function renderDoctorReport({ ok, usable, quorum, config_path, checks, seats }: DoctorReport): string {
  const parts = [
    ...renderChecks(checks, ""),
    ...seats.flatMap((seat) => [
      "",
      `${seat.label} (${seat.id}): ${seat.usable ? "usable" : "not usable"}`,
      ...renderChecks(seat.checks, "  "),
    ]),
    "",
    `${usable} of ${counted(seats.length, "seat")} usable; the quorum is ${quorum}.`,
    ...(ok ? [] : suggestOtherSeats(config_path)),
  ];
  return `${parts.map(printableLine).join("\n")}\n`;
}
