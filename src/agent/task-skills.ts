import { resolve } from "node:path";
import { UsageError } from "../base/errors.js";
import { expandHome } from "../base/home.js";
import { suggestion } from "../base/nearest.js";
import { packagePath } from "../base/package.js";
import type { Profile } from "./profile.js";
import type { Skill } from "./skills.js";

/** Claude Code runs the first as a command and fills in the second, but only in the skills that it loads itself. */
const CLAUDE_SYNTAX = /(?<!\S)!`[^`\n]+`|\$\{CLAUDE_\w+\}/;

export interface TaskSkills {
  /** Those that the Skill tool lists. */
  offered: Skill[];
  /** The one that the task names. */
  named: Skill | undefined;
  warnings: string[];
}

async function readSkills(folder: string): Promise<Skill[]> {
  return (await import("./skills.js")).loadSkills(folder);
}

function warnOfSyntax({ name, body }: Skill): string[] {
  const [found] = CLAUDE_SYNTAX.exec(body) ?? [];
  return found ? [`The skill ${name} holds ${found}, which reaches the model as it is written.`] : [];
}

/** A skill of the user's hides the bundled one of the same name. */
export async function chooseSkills({ options, host }: Profile, wanted: string | undefined): Promise<TaskSkills> {
  const own = options.skills === undefined ? [] : await readSkills(resolve(host.cwd, expandHome(options.skills, host)));
  const bundled = options.bundledSkills || wanted !== undefined ? await readSkills(packagePath("agent-skills")) : [];
  const all = [...own, ...bundled.filter(({ name }) => !own.some((skill) => skill.name === name))];
  const named = all.find(({ name }) => name === wanted);
  if (wanted !== undefined && !named) {
    const hint = suggestion(
      wanted,
      all.map(({ name }) => name),
    );
    throw new UsageError(
      "not_found",
      `There is no skill "${wanted}".`,
      own.length > 0 ? hint : `${hint} For one of your own, give the agent its folder of skills.`,
    );
  }
  const offered = (options.bundledSkills ? all : own).filter((skill) => !skill.explicitOnly || skill === named);
  return { offered, named, warnings: offered.flatMap(warnOfSyntax) };
}
