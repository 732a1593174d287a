import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { parseDocument } from "yaml";
import * as z from "zod";
import { readErrorMessage, UsageError } from "../base/errors.js";
import { readTextFile, whyUnreadable } from "../material/text-file.js";

const MAX_SKILL_BYTES = 200_000;
const FRONT_MATTER = /^---\r?\n(.*?)\r?\n---[ \t]*(?:\r?\n|$)/s;

const frontMatterSchema = z.object({
  name: z.string().min(1).optional(),
  description: z.string().min(1),
  "disable-model-invocation": z.boolean().optional(),
});

export interface Skill {
  name: string;
  description: string;
  folder: string;
  body: string;
  /** Only a task that names it may use it. */
  explicitOnly: boolean;
}

function badSkill(path: string, problem: string): UsageError {
  return new UsageError(
    "bad_usage",
    `${path} ${problem}.`,
    'A skill is a folder with a SKILL.md that starts with "name:" and "description:" between two lines of ---.',
  );
}

async function loadSkill(folder: string): Promise<Skill> {
  const path = join(folder, "SKILL.md");
  const file = await readTextFile(path, MAX_SKILL_BYTES);
  if (file.kind !== "text") throw badSkill(path, file.kind === "unreadable" ? file.why : "is not a short text file");
  const [header = "", yaml = ""] = FRONT_MATTER.exec(file.text) ?? [];
  const document = parseDocument(yaml);
  if (document.errors[0])
    throw badSkill(path, `has bad front matter: ${readErrorMessage(document.errors[0]).split("\n")[0]}`);
  const fields = frontMatterSchema.safeParse(document.toJS()).data;
  if (!fields) throw badSkill(path, "has no description in its front matter");
  const { name = basename(folder), description, "disable-model-invocation": explicitOnly = false } = fields;
  return { name, description, folder, body: file.text.slice(header.length).trim(), explicitOnly };
}

function listFolders(folder: string): string[] {
  try {
    return readdirSync(folder)
      .sort()
      .map((name) => join(folder, name));
  } catch (error) {
    throw badSkill(folder, whyUnreadable(error));
  }
}

/** The skills in a folder of skills, or the one skill that the folder is. */
export async function loadSkills(folder: string): Promise<Skill[]> {
  const isSkill = (candidate: string): boolean => existsSync(join(candidate, "SKILL.md"));
  const skills = await Promise.all((isSkill(folder) ? [folder] : listFolders(folder).filter(isSkill)).map(loadSkill));
  if (skills.length === 0) throw badSkill(folder, "holds no skill");
  const twin = skills.find((skill, index) => skills.findIndex(({ name }) => name === skill.name) !== index);
  if (twin) throw badSkill(folder, `holds two skills named ${twin.name}`);
  return skills;
}
