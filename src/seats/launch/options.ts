import type { Environment } from "../../base/host.js";
import type { Tool } from "../loop/tool.js";
import type { Variant } from "../schemas/cli.js";

export type Access = "none" | "read" | "write" | "full";

/** The contents of a settings file in a vendor's own terms. */
export type VendorSettings = Record<string, unknown>;

export interface LaunchOptions {
  /** One prompt and one answer, or a program that stays to hold a conversation. */
  mode: "once" | "session";
  /** An isolated launch can at most read. With `read` it takes the seat's `workspace` route, if there is one. */
  access: Access;
  /** A seat at the table, set up by its preset. Otherwise the program works for the user, as an agent or a thread. */
  isolated: boolean;
  /** The vendor's id of the conversation to go on with. */
  resume?: string | undefined;
  /** Goes on with a copy of that conversation. */
  fork?: boolean | undefined;
  /** The id for a new session, where the program takes ours. */
  newId?: string | undefined;
  /** A session in the vendor's plan mode. */
  plan?: boolean | undefined;
  /** The program will not bypass its permissions, so `full` access allows its tools one by one. */
  allowByName?: boolean | undefined;
  /** The seat's, which `buildLaunch` fills in for the vendor. */
  effort?: string | undefined;
  /** From a thread's settings file. They need `dir`. */
  vendorSettings?: VendorSettings | undefined;
  /** The caller's environment. */
  env: Environment;
  /** The private folder for the launch's files. */
  dir?: string | undefined;
  workspace?: string | undefined;
  prompt?: string | undefined;
  /** Takes the seat's route of that name. */
  route?: "large_prompt" | "early_start" | undefined;
  /** The route for another program of the same name. */
  variant?: Variant | undefined;
  /** What `listPerNameArgs` returned. */
  perNameArgs?: string[] | undefined;
  /** The arguments that carry a turn's images or content blocks. */
  deliveryArgs?: string[] | undefined;
  /** What `readModelCatalog` returned. */
  modelCatalog?: string | undefined;
  /** Options that the program has rejected. The `optional_args` that hold one are left out. */
  dropped?: string[] | undefined;
  agent?: AgentSetup | undefined;
}

export interface AgentSetup {
  /** In place of the program's own. */
  systemPrompt?: string | undefined;
  /** For the program's own structured output, as `adaptSchema` returned it. */
  outputSchema?: Record<string, unknown> | undefined;
  webSearch?: boolean | undefined;
  /** Starts the program's server, for `runOnServer`. */
  onServer?: boolean | undefined;
  /** For the system prompt; may be empty. */
  instructions: string;
  /** The instructions or tools differ from those of the run that is resumed. */
  instructionsChanged: boolean;
  tools: readonly Tool[];
  /** Where `tools` are served. Any process on this machine can connect, so every request must carry the token. */
  server: { url: string; token: string } | undefined;
}

/** How to start a seat's program. Every placeholder is filled. */
export interface SeatLaunch {
  args: string[];
  env: Environment;
  /** To be written into `dir`. */
  files: Record<string, string>;
  /** For the program's stdin. Undefined where the prompt goes into the arguments. */
  input: string | undefined;
}
