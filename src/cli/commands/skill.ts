import type { Command } from "commander";
import type { SkillFlags } from "../actions/skill.js";
import { examples, JSON_HELP, repeatable } from "./options.js";

const HOSTS_HELP = "claude, codex, cursor, windsurf, gemini, kimi, qoder, qwen or opencode (repeatable)";

export function declareSkill(program: Command): void {
  const skill = program
    .command("skill")
    .description("install the skill that lets a host agent consult the table")
    .addHelpText("after", examples("skill install", "skill install --host claude --project", "skill status"));
  const subcommand = (name: "install" | "status" | "uninstall", description: string): Command =>
    skill
      .command(name)
      .description(description)
      .option("--host <name>", HOSTS_HELP, repeatable)
      .option("--project", "in the working folder, not your home folder")
      .option("--json", JSON_HELP)
      .addHelpText("after", examples(`skill ${name}`, `skill ${name} --host codex --project`))
      .action(async (flags: SkillFlags) => (await import("../actions/skill.js"))[name](flags));

  subcommand("install", "install or update the skill; with no --host, for the hosts found").option(
    "--force",
    "replace an edited copy too, keeping a backup",
  );
  subcommand("status", "say where the skill is, and whether each copy is current");
  subcommand("uninstall", "remove the skill").option("--force", "remove an edited copy too, keeping a backup");
}
