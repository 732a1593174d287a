import { withoutColours } from "../../base/colours.js";
import { answered, exitedBadly, unfinished, withPartial } from "./failure.js";
import type { Parser } from "./parser.js";

/** Everything on stdout is the answer, so only exit code 0 says that it is whole. */
export function createTextParser(): Parser {
  return {
    ending: () => "open",
    begun: () => false,
    finish(end) {
      const text = end.stdout.replaceAll("\r\n", "\n");
      if (!exitedBadly(end) && withoutColours(text).trim()) return answered(text);
      // A long output is a cut answer, and its words must not be mistaken for the reason.
      const stray = text.length < 1000 ? [text] : [];
      return withPartial(unfinished({ ...end, stdout: "", stray }, "text"), exitedBadly(end) ? text : "");
    },
  };
}
