// What to do next, in the caller's own terms: a command in a shell, and a tool over MCP.

export type CallerKind = "shell" | "mcp";
export type Hint = Record<CallerKind, string>;

export function toHint(given: Hint | string): Hint {
  return typeof given === "string" ? { shell: given, mcp: given } : given;
}

/** A template tag. Each caller gets its own wording of every hint that is inserted. */
export function wordHint(wording: TemplateStringsArray, ...values: (Hint | string)[]): Hint {
  const word = (caller: CallerKind): string =>
    wording.map((words, index) => words + toHint(values[index] ?? "")[caller]).join("");
  return { shell: word("shell"), mcp: word("mcp") };
}

function pair(command: string, tool: string, input?: Record<string, string | boolean>): Hint {
  return { shell: `superbrain ${command}`, mcp: input ? `${tool} ${JSON.stringify(input)}` : tool };
}

/** The options that hints name, as a flag and as a tool's argument. */
export const OPTIONS = {
  again: { shell: "--again", mcp: "again" },
  diff: { shell: "--diff", mcp: "diff" },
  exclude: { shell: "--exclude", mcp: "exclude" },
  files: { shell: "-f", mcp: "files" },
  maxCost: { shell: "--max-cost", mcp: "max_cost_usd" },
  maxParts: { shell: "--max-parts", mcp: "max_parts" },
  partChars: { shell: "--part-chars", mcp: "part_chars" },
  paths: { shell: "--path", mcp: "paths" },
  pr: { shell: "--pr", mcp: "pr" },
  staged: { shell: "--staged", mcp: "staged" },
  table: { shell: "--table", mcp: "table" },
} satisfies Record<string, Hint>;

export const FILE_FILTERS = wordHint`${OPTIONS.paths} and ${OPTIONS.exclude}`;

/** The commands that have a tool which does the same. */
export const STEPS = {
  consult: pair('consult "your question"', "superbrain_consult"),
  review: pair("review", "superbrain_review"),
  history: pair("history", "superbrain_history"),
  listReviews: pair("history --kind review", "superbrain_history", { kind: "review" }),
  wait: (id: string): Hint => pair(`wait ${id}`, "superbrain_wait", { id }),
  cancel: (id: string): Hint => pair(`cancel ${id}`, "superbrain_cancel", { id }),
  resume: (id: string): Hint => pair(`resume ${id}`, "superbrain_resume", { id }),
  raiseCostLimit: (id: string): Hint =>
    wordHint`${STEPS.resume(id)} ${{ shell: "--max-cost USD", mcp: "with a higher max_cost_usd" }}`,
  showFull: (id: string): Hint => pair(`show ${id} --full`, "superbrain_show", { id, full: true }),
  showSeat: (id: string, seat: string): Hint => pair(`show ${id} --seat ${seat}`, "superbrain_show", { id, seat }),
  startThread: pair("thread start NAME", "super_agents_start"),
  listThreads: pair("thread list", "super_agents_recent"),
  threadStatus: pair("thread status", "super_agents_progress"),
  readThread: pair("thread read", "super_agents_read", { includeTurns: true }),
};
