import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { readErrorMessage, UsageError } from "../../base/errors.js";
import { expandHome } from "../../base/home.js";
import { currentHost } from "../../base/host.js";
import { counted, printable } from "../../base/text.js";
import { renderSharedPage } from "../../inspector/document.js";
import { print, printJson, tell } from "../print.js";
import type { ShowFlags } from "./flags.js";

function save(path: string, page: string): void {
  try {
    writeFileSync(path, page, { mode: 0o600 });
  } catch (error) {
    throw new UsageError(
      "storage",
      `Cannot write the page: ${readErrorMessage(error)}`,
      "Name another file with --output.",
    );
  }
}

/** The page goes to stdout when that is a pipe or a file, and otherwise to a file whose path is printed. */
export function showHtml(id: string, { output, json }: ShowFlags): void {
  const host = currentHost();
  const { audit, page } = renderSharedPage(id, host);
  if (output === undefined && !json && !process.stdout.isTTY) {
    print(page);
  } else {
    const path = resolve(host.cwd, expandHome(output ?? `superbrain-${audit.id}.html`, host));
    save(path, page);
    if (json) printJson({ id: audit.id, path });
    else print(`${printable(path)}\n`);
  }
  const texts = audit.files.filter(({ kind }) => kind !== "image").length;
  const files = texts > 0 ? `, with the text of ${counted(texts, "file")}` : "";
  tell(`The page holds every answer, prompt and tool result${files}.\nRead it before you share it.`);
}
