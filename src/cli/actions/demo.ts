import { currentHost } from "../../base/host.js";
import { planDemo } from "../../consult/demo/plan.js";
import type { ResultFlags } from "./flags.js";
import { hold } from "./hold.js";

export async function demo(flags: ResultFlags): Promise<void> {
  const host = currentHost();
  await hold(await planDemo(host), flags, host);
}
