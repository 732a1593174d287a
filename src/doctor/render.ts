import { counted, printable } from "../base/text.js";
import type { Check, DoctorReport } from "./check.js";

const MARKS: Record<Check["status"], string> = { ok: "✓", warning: "!", problem: "✗", not_checked: "-" };

function lines(checks: Check[], indent: string): string[] {
  return checks.flatMap(({ name, status, message, hint }) => [
    `${indent}${MARKS[status]} ${name}: ${status === "not_checked" ? `not checked (${message})` : message}`,
    ...(hint ? [`${indent}  Fix: ${hint.replace(/^Run: /, "")}`] : []),
  ]);
}

export function renderDoctorReport({ ok, usable, quorum, checks, seats }: DoctorReport): string {
  const parts = [
    ...lines(checks, ""),
    ...seats.flatMap((seat) => [
      "",
      `${seat.label} (${seat.id}): ${seat.usable ? "usable" : "not usable"}`,
      ...lines(seat.checks, "  "),
    ]),
    "",
    `${usable} of ${counted(seats.length, "seat")} usable; the quorum is ${quorum}.`,
    ...(ok
      ? []
      : [
          "One CLI can fill two seats: --seat claude:opus --seat claude:sonnet",
          "To see a consultation with no account: superbrain demo",
        ]),
  ];
  return `${printable(parts.join("\n"))}\n`;
}
