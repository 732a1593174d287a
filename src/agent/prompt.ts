import type { Material } from "../material/material.js";
import type { Task } from "../seats/agent.js";
import { encloseFiles } from "../table/enclosed-files.js";
import type { Skill } from "./skills.js";
import { ARGUMENTS, renderSkill } from "./tools/skill.js";

export function buildPrompt(
  { instruction, output_schema }: Task,
  { attachments }: Material,
  skill: Skill | undefined,
): string {
  const sections = [
    instruction,
    skill && `Follow this skill.\n\n${renderSkill(skill, skill.body.includes(ARGUMENTS) ? instruction : "")}`,
    attachments.length > 0 && encloseFiles(attachments),
    output_schema && `Your answer must be only JSON that satisfies this schema:\n${JSON.stringify(output_schema)}`,
  ];
  return sections.filter(Boolean).join("\n\n");
}
