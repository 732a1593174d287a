import { computeHash } from "../../base/hash.js";
import type { Workspace } from "../../material/workspace.js";
import type { ToolContext } from "../../seats/loop/tool.js";

const BOM = "\ufeff";

function countMasks(text: string): number {
  return text.split("[masked:").length - 1;
}

/** Saves `text`, unless it would put the mask that the model saw in the place of the secret that it stood for. */
export async function saveFile(
  workspace: Workspace,
  path: string,
  before: string | undefined,
  text: string,
  { emit }: ToolContext,
): Promise<string> {
  const name = workspace.nameOf(path);
  if (before !== undefined && countMasks(text) > countMasks(before)) {
    throw new Error(`That would replace a secret in ${name} by its mask. Use Edit on the text around the secret.`);
  }
  const kind = await workspace.save(path, text);
  emit({ type: "file_change", path: name, kind });
  return `${kind === "add" ? "Created" : "Updated"} ${name}`;
}

/** Rewrites part of a file. One that would not survive decoding and encoding byte for byte is refused. */
export async function changeFile(
  workspace: Workspace,
  name: string,
  context: ToolContext,
  change: (text: string) => string,
): Promise<string> {
  const path = await workspace.locate(name);
  const { text, sha256 } = await workspace.load(path);
  const prefix = ["", BOM].find((candidate) => computeHash(candidate + text) === sha256);
  if (prefix === undefined) throw new Error(`${name} is not UTF-8, and editing it would damage it.`);
  return saveFile(workspace, path, text, prefix + change(text), context);
}
