import * as z from "zod";
import { nameIn } from "../../../material/workspace.js";
import type { ProgressEvent, Usage } from "../../events.js";
import type { Parser } from "../../parsing/parser.js";
import { type Spending, subtractTotal } from "../vendor.js";
import { createCodexParser } from "./parser.js";

const patchSchema = z.object({
  type: z.literal("item.completed"),
  item: z.object({
    type: z.literal("file_change"),
    status: z.literal("completed"),
    changes: z.array(z.object({ path: z.string(), kind: z.enum(["add", "update", "delete"]) })),
  }),
});

export function createAgentParser(workspace: string): Parser {
  const base = createCodexParser();
  const listChanges = (value: unknown): ProgressEvent[] =>
    (patchSchema.safeParse(value).data?.item.changes ?? []).map(({ path, kind }) => ({
      type: "file_change",
      path: nameIn(workspace, path),
      kind,
    }));
  return { ...base, accept: (value) => [...(base.accept?.(value) ?? []), ...listChanges(value)] };
}

export function subtractSpending({ usage }: Spending, earlier: Spending): Spending {
  const own = (field: keyof Usage): number | undefined => subtractTotal(usage?.[field], earlier.usage?.[field]);
  return {
    usage: usage && {
      input_tokens: own("input_tokens") ?? 0,
      output_tokens: own("output_tokens") ?? 0,
      cached_input_tokens: own("cached_input_tokens"),
      reasoning_tokens: own("reasoning_tokens"),
    },
  };
}
