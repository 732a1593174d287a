// A seat that lists its arguments without groups, as the presets of 0.1.0 did, does not say which of them suit only a
// single call. These are the rules by which 0.1.0 found them. A preset with groups needs no row here.
import { parseGroupName } from "./template.js";

type KeepsArgument = (arg: string, previous: string | undefined) => boolean;

function except(option: string, ...flags: string[]): KeepsArgument {
  return (arg, previous) => arg !== option && previous !== option && !flags.includes(arg);
}

const KEPT_IN_SESSION: Record<string, KeepsArgument> = {
  codex: (arg, previous) => arg === "-c" || previous === "-c",
  gemini: except("-o"),
  qwen: except("-o", "--chat-recording=false"),
  qoderclicn: except("--output-format", "-p", "--", "{prompt}"),
};

export function adaptUngroupedToSession(
  vendor: string | undefined,
  args: string[],
  optionalArgs: string[][],
): { args: string[]; optional_args: string[][] } {
  const keeps = args.some(parseGroupName) ? undefined : KEPT_IN_SESSION[vendor ?? ""];
  return {
    args: keeps ? args.filter((arg, index) => keeps(arg, args[index - 1])) : args,
    optional_args: optionalArgs.filter((group) => !group.includes("--no-session-persistence")),
  };
}
