import { examine } from "../../app/doctor/doctor.js";
import { renderDoctorReport } from "../../app/doctor/render.js";
import { currentHost } from "../../contracts/host.js";
import type { DoctorFlags } from "../commands/setup.js";
import { EXIT } from "../exit-codes.js";
import { print, printJson } from "../print.js";

export async function doctor({ config, seat: seats, live, json }: DoctorFlags): Promise<void> {
  const report = await examine({ config, seats, live }, currentHost());
  if (json) printJson(report);
  else print(renderDoctorReport(report));
  process.exitCode = report.ok ? EXIT.ok : EXIT.failed;
}
