import { planDemo } from "../../app/demo/plan.js";
import { currentHost } from "../../contracts/host.js";
import type { ResultFlags } from "../commands/options.js";
import { hold } from "./hold.js";

export async function demo(flags: ResultFlags): Promise<void> {
  const host = currentHost();
  await hold(await planDemo(host), flags, host);
}
