import { currentHost } from "../../base/host.js";
import { examine } from "../../doctor/doctor.js";
import { renderDoctorReport } from "../../doctor/render.js";
import { EXIT } from "../exit-codes.js";
import { printJson } from "../print.js";
import { printProse } from "../prose.js";
import type { SeatFlags } from "./flags.js";

export interface DoctorFlags extends SeatFlags {
  live?: boolean;
  json?: boolean;
}

export async function doctor({ config, table, seat: seats, live, json }: DoctorFlags): Promise<void> {
  const report = await examine({ config, table, seats, live }, currentHost());
  if (json) printJson(report);
  else await printProse(renderDoctorReport(report));
  process.exitCode = report.ok ? EXIT.ok : EXIT.failed;
}
