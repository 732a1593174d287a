import type { Overrides, Rounds } from "../config/schema.js";
import type { RunOptions, SeatChoice, Surroundings } from "../seats/agent.js";
import type { Effort } from "../seats/schemas/common.js";

export interface SharedOptions extends Surroundings, Pick<RunOptions, "signal" | "metadata"> {
  /** One of the config's named tables. The other options override it. */
  table?: string | undefined;
  effort?: Effort | undefined;
  /** Two to four, in place of the table's. */
  seats?: SeatChoice[] | undefined;
  chair?: SeatChoice | undefined;
  config?: string | undefined;
  rounds?: Rounds | undefined;
  blind?: boolean | undefined;
  seed?: string | undefined;
  staged?: boolean | undefined;
  /** Globs that choose among the files of a diff, a folder or a glob. They add to the request's own. */
  paths?: string[] | undefined;
  exclude?: string[] | undefined;
  workspace?: string | undefined;
  /** Your own view, which is sealed first and which no seat sees. */
  baseline?: { path: string } | { text: string } | undefined;
  limits?: Overrides | undefined;
}

/** The library's counterpart of the flags of `superbrain consult`. */
export interface ConsultOptions extends SharedOptions {
  /** True for the working changes, or a revision. */
  diff?: string | true | undefined;
}
