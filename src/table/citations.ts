import type { CitationFlag } from "../contracts/call.js";
import type { Attachment } from "../contracts/material.js";

export function checkCitations(
  text: string,
  sources: (path: string) => string | undefined,
  attachments: readonly Attachment[],
): CitationFlag[] {
  return [...text.matchAll(/(?<![\w./-])([\w./-]{1,200}\.[a-z]{1,4}):(\d+)/g)].flatMap(
    ([citation, path = "", line]) => {
      const lines = (attachments.find((file) => file.path === path)?.text ?? sources(path))?.split("\n").length;
      return lines !== undefined && Number(line) > lines ? [{ citation, problem: `${path} has ${lines} lines` }] : [];
    },
  );
}
