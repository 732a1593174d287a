import type { ProgressEvent, TerminalEvent } from "../events.js";

/** How the program ended. `code` is undefined when it was still running after a complete answer. */
export interface ProgramEnd {
  code: number | null | undefined;
  signal?: string | null | undefined;
  stdout: string;
  stderr: string;
  /** The lines of stdout that were not JSON records. */
  stray: string[];
}

/** Reads one call's output. Never throws, whatever it is given. */
export interface Parser {
  /** Takes one JSON value from stdout. Absent for a format that is not JSON. */
  accept?(value: unknown): ProgressEvent[];
  /**
   * `final`: the format's result has arrived, and the exit code cannot change it.
   * `probable`: the output looks complete, but the exit code decides if one comes.
   */
  ending(): "open" | "probable" | "final";
  /** Whether the program has printed anything of its format, and so may have called a model. */
  begun(): boolean;
  finish(end: ProgramEnd): TerminalEvent;
}
