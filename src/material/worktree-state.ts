// Apart from the code that runs git, since the library's types and the inspector's page must not need Node's.

export interface WorktreeReport {
  path: string;
  branch: string;
  /** The commit that it started from. */
  base: string;
  /** Since `base`. */
  commits: number;
  /** Since `base`, committed or not. Ignored files count, since they would go with the folder. */
  changes: { path: string; kind: "add" | "update" | "delete" }[];
  removed: boolean;
  /** Why git could not inspect or remove it. It is then left as it is. */
  error?: string | undefined;
}
