import * as z from "zod";
import { listed, oneLine } from "../../base/text.js";
import { Workspace } from "../../material/workspace.js";
import { type Tool, typedTool } from "../../seats/loop/tool.js";
import type { Skill } from "../skills.js";

export const ARGUMENTS = "$ARGUMENTS";

/** `args` take the place of $ARGUMENTS, and follow a skill that has none. */
export function renderSkill({ name, folder, body }: Skill, args = ""): string {
  const appended = args && !body.includes(ARGUMENTS) ? `\n\nArguments: ${args}` : "";
  return `# Skill: ${name}\nIts files are in ${folder}\n\n${body.replaceAll(ARGUMENTS, () => args)}${appended}`;
}

export function skillTool(skills: readonly Skill[], mask: (text: string) => string): Tool {
  const catalogue = skills.map(({ name, description }) => `- ${name}: ${oneLine(mask(description))}`).join("\n");
  return typedTool({
    name: "Skill",
    description: `Loads a skill's instructions, or one of its files. Load a skill before a task that it fits:\n${catalogue}`,
    readOnly: true,
    input: z.object({
      skill: z.string(),
      args: z.string().optional().describe("What to apply the skill to."),
      file: z.string().optional().describe("A file that the instructions name, relative to the skill's folder."),
    }),
    async run({ skill: name, args, file }) {
      const skill = skills.find((candidate) => candidate.name === name);
      if (!skill) throw new Error(`There is no skill ${name}. You have ${listed(skills.map((known) => known.name))}.`);
      if (!file) return renderSkill(skill, args);
      const folder = new Workspace(skill.folder, { confined: true, mask });
      return (await folder.lines(await folder.locate(file))).join("\n");
    },
  });
}
