// A version manager's shim chooses its program by the working folder, and a seat runs in an empty one. The shim is not
// asked in the user's project instead, because a repository under review could then name the program that we run.
import { withoutColours } from "../../base/colours.js";
import { clip, oneLine } from "../../base/text.js";
import type { CliSeat } from "../schemas/cli.js";

const MANAGERS = [
  { name: "mise", complaint: /^mise ERROR\b/m, setDefault: "mise use --global" },
  {
    name: "asdf",
    complaint: /^(?:asdf: )?No (?:preset )?version (?:is )?(?:set|installed) for command\b/m,
    setDefault: "asdf set --home",
  },
  { name: "volta", complaint: /^Volta error:/m, setDefault: "volta install" },
  { name: "nodenv", complaint: /^nodenv: /m, setDefault: "nodenv global" },
  { name: "pyenv", complaint: /^pyenv: /m, setDefault: "pyenv global" },
];

/** The reason and the fix, if `stderr` is from a shim that found no program to run. */
export function explainShim({ executable }: CliSeat, stderr: string): { message: string; hint: string } | undefined {
  const text = withoutColours(stderr.slice(0, 10_000));
  const manager = MANAGERS.find(({ complaint }) => complaint.test(text));
  if (!manager) return undefined;
  const { name, complaint, setDefault } = manager;
  return {
    message: `${name} could not start ${executable}: ${clip(oneLine(text.slice(text.search(complaint))), 400)}`,
    hint: `A seat runs outside your project, so it needs a default version (${setDefault}). Or set the seat's executable to the path that "${name} which ${executable}" prints in the project.`,
  };
}
