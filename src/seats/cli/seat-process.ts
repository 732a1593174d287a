import { clip } from "../../base/text.js";
import { type Child, startChild } from "../../process/child.js";
import { createJsonLines, type JsonLines } from "../../process/json-lines.js";
import type { Exit, Launch } from "../../process/launch.js";
import { collectOutput, DRAIN_MS, type Output, whenAborted, within } from "../../process/output.js";
import type { Failed, ProgressEvent, TerminalEvent } from "../events.js";
import { classify, describeExit, failedForOutput, findReason, withPartial } from "../parsing/failure.js";
import type { Parser } from "../parsing/parser.js";
import type { OutputFormat } from "../schemas/cli.js";
import { failed } from "../seat-error.js";
import { PARSERS } from "../vendors/registry.js";

const MAX_STRAY_LINES = 20;

function neverStarted(command: string, spawnError: string): Failed {
  if (spawnError === "E2BIG" || spawnError === "ENAMETOOLONG") {
    return failed(
      "prompt_too_large",
      "The system refused arguments this large.",
      'Set the seat\'s prompt_transport to "stdin", or send less.',
    );
  }
  if (spawnError === "ENOENT") {
    return failed(
      "not_installed",
      `${command} is there, but the interpreter that it needs is not.`,
      "Run superbrain doctor, which names it.",
    );
  }
  return failed("exit_failure", `${command} could not be started (${spawnError}).`, "Run superbrain doctor.");
}

/** One run of a seat's program, from its start to the end of its whole tree. */
export class SeatProcess {
  /** It has ended by itself, so one that was started early is of no use. */
  hasExited = false;
  private readonly child: Child;
  private readonly parser: Parser;
  private readonly lines: JsonLines;
  private readonly output: Output;
  private readonly stray: string[] = [];
  private readonly parsedToEnd: Promise<void>;
  private onEvent: ((event: ProgressEvent) => void) | undefined;
  private result: TerminalEvent | undefined;

  constructor(
    private readonly launch: Launch,
    format: OutputFormat | Parser,
    private readonly maxBytes: number,
  ) {
    this.parser = typeof format === "string" ? PARSERS[format]() : format;
    let signalEnd = (): void => {};
    this.parsedToEnd = new Promise((resolve) => {
      signalEnd = resolve;
    });
    this.lines = createJsonLines({
      onValue: (value) => {
        for (const event of this.parser.accept?.(value) ?? []) this.onEvent?.(event);
        if (this.parser.ending() !== "open") signalEnd();
      },
      onStray: (line) => {
        // The first lines are banners and the last is the likeliest reason for a failure.
        this.stray[Math.min(this.stray.length, MAX_STRAY_LINES - 1)] = clip(line, 600);
      },
    });
    this.child = startChild(launch);
    this.output = collectOutput(this.child, maxBytes, this.parser.accept && this.lines.write);
    // A program that closes stdout has said all that it will, whether or not it then exits.
    this.child.stdout.once("end", () => this.output.text().stdout.trim() && signalEnd());
    void this.child.exited.then(() => {
      this.hasExited = true;
    });
  }

  /** Whether the program got far enough that it may have called a model. */
  get begun(): boolean {
    return this.parser.accept ? this.parser.begun() : this.output.text().stdout.trim() !== "";
  }

  /** Gives the program its input and resolves as soon as the outcome is known, which may be before it exits. */
  async ask(
    input: string | undefined,
    signal: AbortSignal,
    onEvent: (event: ProgressEvent) => void,
  ): Promise<TerminalEvent> {
    this.onEvent = onEvent;
    this.child.stdin.end(input);
    const { aborted, release } = whenAborted(signal);
    const ending = await Promise.race([
      this.output.overflowed.then(() => "overflowed" as const),
      aborted.then(() => "aborted" as const),
      this.output.drained,
      this.parsedToEnd.then(() => (this.parser.ending() === "final" ? undefined : this.exitIfSoon())),
    ]);
    release();
    this.lines.end();
    const raw = this.output.text();
    // A program that waits for a login in the browser says so only on stderr.
    const complaint = ending === "aborted" ? findReason(raw.stderr, "") : undefined;
    if (complaint && classify(complaint, "timeout") !== "timeout")
      onEvent({ type: "notice", message: clip(complaint, 300) });
    this.result = { ...this.outcome(ending, raw), ...(this.stray.length > 0 && { diagnostics: [...this.stray] }), raw };
    return this.result;
  }

  /** Lets a program that has answered leave by itself for a moment, then ends its tree. Resolves with a warning, if any. */
  async end(): Promise<string | undefined> {
    // One that has failed gets no such moment, since it might use it to try again.
    const answered = this.result?.type === "completed" && this.parser.ending() === "final";
    const exit = answered ? await within(DRAIN_MS, this.output.drained) : undefined;
    await this.child.stop();
    if (!exit || exit.code === 0) return undefined;
    const reason = findReason(this.output.text().stderr, "");
    return `It answered, and then ${describeExit(exit)}${reason ? `: ${clip(reason, 300)}` : "."}`;
  }

  private async exitIfSoon(): Promise<Exit | undefined> {
    return (await within(DRAIN_MS, this.child.exited)) && this.output.drained;
  }

  private outcome(
    ending: Exit | "overflowed" | "aborted" | undefined,
    raw: { stdout: string; stderr: string },
  ): TerminalEvent {
    if (typeof ending === "object" && ending.spawnError) return neverStarted(this.launch.command, ending.spawnError);
    const exit = typeof ending === "object" ? ending : { code: undefined };
    const parsed = this.parser.finish({ ...exit, ...raw, stray: this.stray });
    if (typeof ending === "object" || this.parser.ending() === "final") return parsed;
    if (ending === undefined || (ending === "overflowed" && this.parser.ending() === "probable")) {
      return { ...parsed, warnings: ["It was still running after its answer, so no exit code vouches for that."] };
    }
    if (ending === "overflowed") return failedForOutput(this.maxBytes);
    return withPartial(
      failed("cancelled", "It was stopped."),
      parsed.type === "completed" ? parsed.text : (parsed.partial_text ?? ""),
    );
  }
}
