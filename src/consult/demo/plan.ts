import { computeHash } from "../../base/hash.js";
import type { Host } from "../../base/host.js";
import { packagePath } from "../../base/package.js";
import type { Config } from "../../config/config.js";
import { DEFAULT_QUORUM } from "../../config/schema.js";
import type { CliSeat } from "../../seats/schemas/cli.js";
import type { Plan } from "../../table/plan.js";
import { planWithConfig } from "../plan.js";
import { OPEN_CONTEXT, OPEN_QUESTION } from "./open-script.js";
import { DEMO_SEATS } from "./role.js";
import { type DemoName, SCRIPTS } from "./scripts.js";
import { BASELINE, CHOICES, FILE, QUESTION } from "./vote-script.js";

/** Real child processes, which answer from a script. The user's config plays no part. */
export function buildDemoConfig(name: DemoName): Config {
  const seats = DEMO_SEATS.filter((seat) => SCRIPTS[name].some(({ id }) => id === seat.id)).map(
    ({ id, label, format }): CliSeat => ({
      id,
      label,
      executable: process.execPath,
      args: [packagePath("dist", "demo-seat.js"), id, name],
      prompt_transport: "stdin",
      output_format: format,
    }),
  );
  return { path: undefined, seats, quorum: DEFAULT_QUORUM, limits: {}, models: {} };
}

export function planDemo(host: Host, name: "vote" | "open" = "vote"): Promise<Plan> {
  const config = buildDemoConfig(name);
  if (name === "open") {
    const request = { question: OPEN_QUESTION, context: OPEN_CONTEXT };
    return planWithConfig({ request, seed: "demo" }, config, host, { scripted: true });
  }
  const file = {
    kind: "file" as const,
    ...FILE,
    sha256: computeHash(FILE.text),
    bytes: Buffer.byteLength(FILE.text),
  };
  const options = { request: { question: QUESTION, choices: CHOICES }, baseline: { text: BASELINE }, seed: "demo" };
  return planWithConfig(options, config, host, { attachments: [file], scripted: true });
}
