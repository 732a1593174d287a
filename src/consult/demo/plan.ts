import { createHash } from "node:crypto";
import type { Host } from "../../base/host.js";
import { packagePath } from "../../base/package.js";
import { DEFAULT_QUORUM } from "../../config/schema.js";
import type { CliSeat } from "../../seats/schemas/cli.js";
import type { Plan } from "../../table/plan.js";
import { planWithConfig } from "../plan.js";
import { BASELINE, CHOICES, FILE, PARTS, QUESTION } from "./script.js";

/** A real consultation of real child processes, which answer from a script. The user's config plays no part. */
export function planDemo(host: Host): Promise<Plan> {
  const seats = PARTS.map(
    ({ id, label, format }): CliSeat => ({
      id,
      label,
      executable: process.execPath,
      args: [packagePath("dist", "demo-seat.js"), id],
      prompt_transport: "stdin",
      output_format: format,
    }),
  );
  const config = { path: undefined, seats, quorum: DEFAULT_QUORUM, limits: {}, models: {} };
  const file = {
    kind: "file" as const,
    ...FILE,
    sha256: createHash("sha256").update(FILE.text).digest("hex"),
    bytes: Buffer.byteLength(FILE.text),
  };
  const options = { request: { question: QUESTION, choices: CHOICES }, baseline: { text: BASELINE }, seed: "demo" };
  return planWithConfig(options, config, host, { attachments: [file], scripted: true });
}
