import { Ajv } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import { readErrorMessage, UsageError } from "../base/errors.js";
import { isTooDeep, MAX_DEPTH } from "../base/nesting.js";
import { timeBoxed } from "../process/time-boxed.js";
import type { CallResult } from "../runs/call.js";
import { withoutStanceLines } from "./stance.js";

export type OutputCheck = (text: string) => Pick<CallResult, "output" | "output_errors">;

/** The JSON values in an answer, likeliest first: all of it, its fenced blocks from the last, then its outermost brackets. */
function findJsonValues(answer: string): unknown[] {
  const text = withoutStanceLines(answer, ["POSITION", "ANSWER", "CONFIDENCE", "CHANGED", "RANKING"]);
  const fenced = text.split(/^ {0,3}```.*$/m).filter((_, index) => index % 2 === 1);
  const bracketed = ["{}", "[]"].map((pair) =>
    text.slice(text.indexOf(pair.charAt(0)), text.lastIndexOf(pair.charAt(1)) + 1),
  );
  for (const candidates of [[text], fenced.reverse(), bracketed]) {
    const values = candidates.flatMap((candidate): unknown[] => {
      try {
        return [JSON.parse(candidate)];
      } catch {
        return [];
      }
    });
    if (values.length > 0) return values;
  }
  return [];
}

/** This module brings ajv with it, so import it only once a user has supplied a schema. */
export function compileOutputSchema(schema: Record<string, unknown>): OutputCheck {
  const { $schema: draft, ...rules } = schema;
  const Validator = /draft-0[467]/.test(String(draft)) ? Ajv : Ajv2020;
  try {
    const validate = new Validator({ strict: false, allErrors: true, validateFormats: false, logger: false }).compile({
      ...rules,
      $async: false,
    });
    return (text) => {
      const [value] = findJsonValues(text);
      if (value === undefined) return { output_errors: ["it holds no JSON"] };
      if (isTooDeep(value)) return { output_errors: [`it is nested more than ${MAX_DEPTH} levels deep`] };
      try {
        if (timeBoxed(() => validate(value), "a pattern of the schema took too long to match"))
          return { output: value };
      } catch (error) {
        return { output_errors: [readErrorMessage(error)] };
      }
      return {
        output_errors: (validate.errors ?? [])
          .slice(0, 10)
          .map(({ instancePath, message }) => `${instancePath || "the value"} ${message}`),
      };
    };
  } catch (error) {
    throw new UsageError(
      "bad_request",
      `output_schema is not a valid JSON Schema: ${readErrorMessage(error)}`,
      "Correct it; drafts 7 and 2020-12 are read, with no remote $ref.",
    );
  }
}
