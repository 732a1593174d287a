import { currentHost } from "../../base/host.js";
import { textFromStdin } from "../../consult/request.js";
import { viewRoutine } from "../../routines/views.js";
import { refuseInsideSeat } from "../../table/seating.js";
import { tell } from "../print.js";
import { type AddFlags, addFromFlags } from "../routine-flags.js";
import { printRoutine } from "./routine.js";

export async function add(name: string, given: string | undefined, flags: AddFlags, args: string[]): Promise<void> {
  const host = currentHost();
  refuseInsideSeat(host);
  const prompt = given === "-" ? await textFromStdin(process.stdin) : given;
  const warnings = await addFromFlags(name, prompt, flags, args, host);
  for (const warning of warnings) tell(`warning: ${warning}`);
  printRoutine(viewRoutine(name, host), flags);
  if (flags.onWebhook) tell(`Hand it an event with: superbrain routine emit ${name} -`);
  else tell("It runs only when swept. Have a scheduler call superbrain routine run, or add --watch to that.");
}
