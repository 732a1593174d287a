import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { argumentProblem, type Program } from "../../process/executable.js";
import { createTempFolder, type TempFolder } from "../../process/temp-folder.js";
import type { BackendOptions, TurnExtras } from "../backend.js";
import type { Failed } from "../events.js";
import { buildLaunch } from "../launch/build.js";
import type { LaunchOptions } from "../launch/options.js";
import { findSeatProgram, prepareLaunch } from "../launch/program.js";
import { fill } from "../launch/template.js";
import type { CliSeat } from "../schemas/cli.js";
import { failed } from "../seat-error.js";
import { type PromptDelivery, planDelivery } from "./delivery.js";
import { LaunchSetup } from "./launch-setup.js";
import { adviseLogin } from "./login.js";
import { SeatProcess } from "./seat-process.js";

export interface Started {
  process: SeatProcess;
  folder: TempFolder;
  delivery: PromptDelivery;
  /** How many times the launch had been adapted when this process started. */
  adaptations: number;
  /** What to write to the program's stdin for a prompt. */
  buildInput(prompt: string): string | undefined;
}

/** Starts a seat's installed program. */
export class SeatProgram {
  readonly found: Program | undefined;
  readonly setup: LaunchSetup;
  private marksCache = true;

  constructor(
    readonly seat: CliSeat,
    private readonly options: BackendOptions,
  ) {
    this.found = findSeatProgram(seat, options.host);
    this.setup = new LaunchSetup(seat, options);
  }

  planDelivery({ images, sharedChars }: TurnExtras): PromptDelivery {
    const extras = { images, sharedChars: this.marksCache ? sharedChars : undefined };
    return planDelivery(this.seat, extras, this.options.host.env, this.setup.options.access !== "none");
  }

  /** A seat's own arguments may not go with content blocks. True if the next start will do without them. */
  giveUpCacheMark(tried: PromptDelivery, { images }: TurnExtras): boolean {
    if (!tried.buildInput || this.planDelivery({ images }).buildInput) return false;
    this.marksCache = false;
    return true;
  }

  start(program: Program, prompt: string, extras: TurnExtras): Started | Failed {
    const delivery = this.planDelivery(extras);
    const findProblem = (options: LaunchOptions): string | undefined =>
      argumentProblem(program, buildLaunch(this.seat, options).args, this.options.host.platform);
    const usual = { ...this.setup.options, prompt };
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
    const readsStdin = buildLaunch(this.seat, this.setup.options).input !== undefined;
    if (!early || !this.setup.options.perNameArgs || !readsStdin) return undefined;
    const delivery = this.planDelivery(extras);
    const route = delivery.buildInput ? undefined : "early_start";
    const started = this.launch(program, { ...this.setup.options, route }, delivery);
    return {
      ...started,
      buildInput: (prompt) => fill(early.stdin ?? "{prompt}", { prompt, prompt_json: JSON.stringify(prompt) }),
    };
  }

  loginHint(): string | undefined {
    return adviseLogin(this.seat, this.options.host);
  }

  private launch(program: Program, options: LaunchOptions, delivery: PromptDelivery): Started {
    const { host, maxOutputBytes } = this.options;
    const folder = createTempFolder(host.env);
    try {
      for (const [name, data] of Object.entries(delivery.imageFiles))
        writeFileSync(join(folder.path, name), data, { encoding: "base64", mode: 0o600 });
      const launch = buildLaunch(this.seat, { ...options, dir: folder.path, deliveryArgs: delivery.args });
      const command = prepareLaunch(program, { ...launch, env: { ...launch.env, ...delivery.env } }, folder.path);
      const process = new SeatProcess(command, this.seat.output_format, maxOutputBytes);
      return { process, folder, delivery, adaptations: this.setup.adaptations, buildInput: () => launch.input };
    } catch (error) {
      folder.remove();
      throw error;
    }
  }
}
