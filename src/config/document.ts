import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
  visit,
} from "jsonc-parser";
import { UsageError } from "../base/errors.js";
import { MAX_DEPTH } from "../base/nesting.js";
import type { Document } from "./check.js";
import { decodeText, type TextSource } from "./text-file.js";

const SYNTAX_HINTS: Record<string, string> = {
  CommaExpected: "Put a comma between the items.",
  ColonExpected: "Put a colon after the name.",
  CloseBraceExpected: "Close the object with }.",
  CloseBracketExpected: "Close the list with ].",
  InvalidEscapeCharacter: "Write each backslash as \\\\, or use / in paths.",
  InvalidUnicode: "Write each backslash as \\\\, or use / in paths.",
  InvalidCharacter: "Write a tab inside a string as \\t.",
  UnexpectedEndOfString: "Close the string with a quote; write a line break inside one as \\n.",
  EndOfFileExpected: "Keep one JSON object in the file.",
};
const GENERAL_HINT =
  'Use JSON: names and text go in straight double quotes ("), and numbers and true or false in none.';

/** Spaces that editors and web pages put in place of plain ones, matched only outside strings and comments. */
const ODD_SPACE = /("(?:[^"\\\n]|\\.)*"?|\/\/.*|\/\*[\s\S]*?(?:\*\/|$))|[\u00a0\u200b\u3000\ufeff]/g;

function duplicateKey(node: Node): Node | undefined {
  const keys = node.type === "object" ? (node.children ?? []).flatMap((property) => property.children?.[0] ?? []) : [];
  const seen = new Set<unknown>();
  return keys.find((key) => seen.size === seen.add(key.value).size) ?? node.children?.map(duplicateKey).find(Boolean);
}

/** Reads JSON as people save it: with a BOM, CRLF, UTF-16, comments or trailing commas. */
export function parseDocument(bytes: Buffer, source: TextSource, firstLine = 1): Document {
  const decoded = decodeText(bytes, source);
  const text = /[\u00a0\u200b\u3000\ufeff]/.test(decoded)
    ? decoded.replace(ODD_SPACE, (_, kept?: string) => kept ?? " ")
    : decoded;
  const at = (offset: number): string =>
    `${source.name}:${text.slice(0, offset).split(/\r\n?|\n/).length + firstLine - 1}`;
  const refuse = (offset: number, problem: string, hint: string): never => {
    throw new UsageError(source.code, `${at(offset)}: ${problem}`, hint);
  };

  let depth = 0;
  const enter = (offset: number): void => {
    if (++depth > MAX_DEPTH)
      refuse(offset, `a ${source.role} may nest at most ${MAX_DEPTH} levels deep.`, "Flatten it.");
  };
  const leave = (): void => {
    depth--;
  };
  const onError = (error: ParseError["error"], offset: number): void => {
    const near = text.slice(offset, offset + 30).split(/[\r\n]/)[0];
    const problem = text.trim()
      ? `this is not valid JSON, ${near ? `near ${near}` : "at its end"}`
      : `the ${source.role} is empty.`;
    refuse(
      offset,
      problem,
      near?.startsWith("```")
        ? "Remove the Markdown fence."
        : (SYNTAX_HINTS[printParseErrorCode(error)] ?? GENERAL_HINT),
    );
  };
  // This pass stops at the first fault, so the tree is only ever built for a sound, shallow document.
  visit(
    text,
    { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave, onError },
    { allowTrailingComma: true },
  );

  const tree =
    parseTree(text, [], { allowTrailingComma: true }) ?? refuse(0, `the ${source.role} is empty.`, GENERAL_HINT);
  const duplicate = duplicateKey(tree);
  if (duplicate) refuse(duplicate.offset, `"${duplicate.value}" is given twice.`, "Keep one of them.");

  return {
    value: getNodeValue(tree),
    code: source.code,
    locate(path) {
      const nodes = path.map((_, index) => findNodeAtLocation(tree, path.slice(0, index + 1)));
      return at((nodes.findLast(Boolean) ?? tree).offset);
    },
  };
}
