import { withoutColours } from "../base/colours.js";
import { clip } from "../base/text.js";
import type { Captured } from "../process/capture.js";
import { findVariant } from "../seats/cli/probe.js";
import { explainShim } from "../seats/cli/shim.js";
import { findReason } from "../seats/parsing/failure.js";
import type { CliSeat } from "../seats/schemas/cli.js";
import type { Check } from "./check.js";

function compareWithTested(seat: CliSeat, printed: string): Check {
  const message = clip(printed.split("\n")[0] || "none printed", 100);
  const installed = /\d+\.\d+\.\d+/.exec(printed)?.[0];
  const tested = findVariant(seat, printed)?.tested_version ?? seat.tested_version;
  if (!installed || !tested || installed.localeCompare(tested, "en", { numeric: true }) <= 0)
    return { name: "version", status: "ok", message };
  return {
    name: "version",
    status: "warning",
    message: `${installed} is newer than ${tested}, the version that was tested`,
    hint: "A new version can add tools. Check with: superbrain doctor --live",
  };
}

/** Judges what the program printed for --version. */
export function checkVersion(seat: CliSeat, { ok, stdout, stderr, ending }: Captured): Check {
  if (ok) return compareWithTested(seat, withoutColours(stdout || stderr).trim());
  const shim = explainShim(seat, stderr);
  if (shim) return { name: "version", status: "problem", ...shim };
  const reason =
    ending === "timeout" ? "it did not finish" : clip(findReason(stderr, stdout) ?? "it gave no reason", 200);
  const message = `--version failed: ${reason}`;
  // A preset's program is known to have --version; a user's own may not.
  if (!seat.install_hint) return { name: "version", status: "not_checked", message };
  return { name: "version", status: "problem", message, hint: `Reinstall it: ${seat.install_hint}` };
}
