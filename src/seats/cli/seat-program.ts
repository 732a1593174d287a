import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { argumentProblem, type Program } from "../../process/executable.js";
import { createTempFolder, type TempFolder } from "../../process/temp-folder.js";
import type { BackendOptions, TurnExtras } from "../backend.js";
import type { Failed } from "../events.js";
import { buildLaunch, dropOption } from "../launch/build.js";
import type { LaunchOptions } from "../launch/options.js";
import { findSeatProgram, prepareLaunch } from "../launch/program.js";
import { findRejectedOption } from "../launch/rejected-option.js";
import { fill } from "../launch/template.js";
import type { CliSeat } from "../schemas/cli.js";
import { failed } from "../seat-error.js";
import { type Delivery, planDelivery } from "./delivery.js";
import { listPerNameArgs } from "./per-name.js";
import { findVariant, probe } from "./probe.js";
import { SeatProcess } from "./seat-process.js";

export interface Started {
  process: SeatProcess;
  folder: TempFolder;
  delivery: Delivery;
  /** What to write to the program's stdin for a prompt. */
  buildInput(prompt: string): string | undefined;
}

/** A seat's installed program, and what its calls have taught us about how to start it. */
export class SeatProgram {
  readonly found: Program | undefined;
  /** What the user should know about the changes made to its launch. */
  readonly adjustments: string[] = [];
  private launchOptions: LaunchOptions;
  private versionAsked = false;
  private marksCache = true;

  constructor(
    readonly seat: CliSeat,
    private readonly options: BackendOptions,
  ) {
    const { host, workspace } = options;
    this.found = findSeatProgram(seat, host);
    const access = workspace === undefined ? "none" : "read";
    this.launchOptions = { mode: "once", access, isolated: true, workspace, env: host.env };
  }

  /** Must succeed once before the program is started. */
  async prepare(signal: AbortSignal): Promise<Failed | undefined> {
    if (this.launchOptions.perNameArgs || !this.found) return undefined;
    const perNameArgs = await listPerNameArgs(this.seat, this.found, this.options.host, signal);
    if (!Array.isArray(perNameArgs)) return perNameArgs;
    this.launchOptions = { ...this.launchOptions, perNameArgs };
    return undefined;
  }

  planDelivery({ images, sharedChars }: TurnExtras): Delivery {
    const extras = { images, sharedChars: this.marksCache ? sharedChars : undefined };
    return planDelivery(this.seat, extras, this.options.host.env, this.launchOptions.access !== "none");
  }

  /** A seat's own arguments may not go with content blocks. True if the next start will do without them. */
  giveUpCacheMark(tried: Delivery, { images }: TurnExtras): boolean {
    if (!tried.buildInput || this.planDelivery({ images }).buildInput) return false;
    this.marksCache = false;
    return true;
  }

  start(program: Program, prompt: string, extras: TurnExtras): Started | Failed {
    const delivery = this.planDelivery(extras);
    const findProblem = (options: LaunchOptions): string | undefined =>
      argumentProblem(program, buildLaunch(this.seat, options).args, this.options.host.platform);
    const usual = { ...this.launchOptions, prompt };
    const problem = findProblem(usual);
    // Rounds that take different routes share no prefix, so round 1 leaves room for what round 2 adds.
    const mayOutgrow = findProblem({ ...usual, prompt: prompt.slice(0, extras.sharedChars ?? 0).repeat(2) });
    const large: LaunchOptions = { ...usual, route: "large_prompt" };
    if ((problem ?? mayOutgrow) && findProblem(large) === undefined) return this.launch(program, large, delivery);
    if (problem === undefined) return this.launch(program, usual, delivery);
    return failed(
      "prompt_too_large",
      `The prompt cannot be passed whole: ${problem}.`,
      'Set the seat\'s prompt_transport to "stdin", give it a large_prompt route, or send less.',
    );
  }

  /** A process that waits for its prompt, for seats whose program can. */
  startEarly(program: Program, extras: TurnExtras): Started | undefined {
    const early = this.seat.early_start;
    const readsStdin = buildLaunch(this.seat, this.launchOptions).input !== undefined;
    if (!early || !this.launchOptions.perNameArgs || !readsStdin) return undefined;
    const delivery = this.planDelivery(extras);
    const route = delivery.buildInput ? undefined : "early_start";
    const started = this.launch(program, { ...this.launchOptions, route }, delivery);
    return {
      ...started,
      buildInput: (prompt) => fill(early.stdin ?? "{prompt}", { prompt, prompt_json: JSON.stringify(prompt) }),
    };
  }

  /** Learns from a start that failed before any model call. Resolves with whether another start is worth making. */
  async adaptTo(failure: Failed, signal: AbortSignal): Promise<boolean> {
    const option = findRejectedOption(`${failure.raw?.stderr}\n${failure.raw?.stdout}`);
    const reduced = dropOption(this.seat, this.launchOptions, option);
    if (reduced) {
      this.launchOptions = reduced;
      this.adjustments.push(`This version rejects ${option}, so it ran without it; it still has no more tools.`);
      return true;
    }
    if (!this.seat.variants || this.versionAsked || !this.found) return false;
    this.versionAsked = true;
    const { stdout } = await probe(this.seat, this.found, ["--version"], this.options.host, signal);
    const variant = findVariant(this.seat, stdout);
    if (!variant) return false;
    this.launchOptions = { ...this.launchOptions, variant };
    if (this.launchOptions.access === "read" && this.seat.workspace && variant.args) {
      this.adjustments.push("This version has no read-only mode, so it could not read the workspace.");
    }
    return true;
  }

  loginHint(): string | undefined {
    const { key_env = [], login_hint, env } = this.seat;
    const key = key_env.find((name) => env?.[name] ?? this.options.host.env[name]);
    if (key) return `${key} is set, and is used in place of your login: replace that key or unset it.`;
    return login_hint && `Run: ${login_hint}`;
  }

  private launch(program: Program, options: LaunchOptions, delivery: Delivery): Started {
    const { host, maxOutputBytes } = this.options;
    const folder = createTempFolder(host.env);
    try {
      for (const [name, data] of Object.entries(delivery.imageFiles))
        writeFileSync(join(folder.path, name), data, { encoding: "base64", mode: 0o600 });
      const launch = buildLaunch(this.seat, { ...options, dir: folder.path, deliveryArgs: delivery.args });
      const command = prepareLaunch(program, { ...launch, env: { ...launch.env, ...delivery.env } }, folder.path);
      const process = new SeatProcess(command, this.seat.output_format, maxOutputBytes);
      return { process, folder, delivery, buildInput: () => launch.input };
    } catch (error) {
      folder.remove();
      throw error;
    }
  }
}
