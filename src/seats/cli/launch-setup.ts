import { expandHome } from "../../base/home.js";
import type { Host } from "../../base/host.js";
import type { Program } from "../../process/executable.js";
import type { BackendOptions } from "../backend.js";
import type { Failed } from "../events.js";
import { dropOption } from "../launch/build.js";
import type { LaunchOptions } from "../launch/options.js";
import { findRejectedOption } from "../launch/rejected-option.js";
import type { CliSeat } from "../schemas/cli.js";
import { dropModelCatalog, readModelCatalog } from "./model-catalog.js";
import { listPerNameArgs } from "./per-name.js";
import { findVariant, probe } from "./probe.js";

/** What a seat's calls have learnt about how to start its program. Calls that run at once share it. */
export class LaunchSetup {
  options: LaunchOptions;
  /** How many times a failed start has changed the options. */
  adaptations = 0;
  /** What the user should know about those changes. */
  readonly adjustments: string[] = [];
  private readonly host: Host;
  private variantLookup: Promise<void> | undefined;

  constructor(
    private readonly seat: CliSeat,
    { host, workspace }: BackendOptions,
  ) {
    this.host = host;
    const access = workspace === undefined ? "none" : "read";
    this.options = { mode: "once", access, isolated: true, workspace, env: host.env };
  }

  /** Must succeed once before the program is started. */
  async prepare(program: Program, signal: AbortSignal): Promise<Failed | undefined> {
    if (this.options.perNameArgs) return undefined;
    const [perNameArgs, modelCatalog] = await Promise.all([
      listPerNameArgs(this.seat, program, this.host, signal),
      // A seat that reads a workspace needs its tools in the form that its model was trained on.
      this.options.access === "none" ? readModelCatalog(this.seat, program, this.host, signal) : undefined,
    ]);
    if (!Array.isArray(perNameArgs)) return perNameArgs;
    if (!this.options.perNameArgs) this.options = { ...this.options, perNameArgs, modelCatalog };
    return undefined;
  }

  /** Learns from a start that failed before any model call. */
  async learnFrom({ raw }: Failed, program: Program, signal: AbortSignal): Promise<void> {
    const output = `${raw?.stderr}\n${raw?.stdout}`;
    const option = findRejectedOption(output);
    const reduced = dropOption(this.seat, this.options, option);
    if (reduced)
      return this.adapt(reduced, `This version rejects ${option}, so it ran without it; it still has no more tools.`);
    const withoutCatalog = dropModelCatalog(this.options, output);
    if (withoutCatalog)
      return this.adapt(
        withoutCatalog,
        "This version rejects our model catalog, so it is offered a few tools, which cannot act.",
      );
    this.variantLookup ??= this.adoptVariant(program, signal);
    await this.variantLookup;
  }

  private adapt(change: Partial<LaunchOptions>, adjustment: string | undefined): void {
    this.options = { ...this.options, ...change };
    this.adaptations++;
    if (adjustment) this.adjustments.push(adjustment);
  }

  private async adoptVariant(program: Program, signal: AbortSignal): Promise<void> {
    const { seat, host } = this;
    if (!seat.variants) return;
    const variant = findVariant(seat, (await probe(seat, program, ["--version"], host, signal)).stdout);
    if (!variant) return;
    const env = Object.entries(variant.env ?? {}).map(([name, value]) => [name, expandHome(value, host)]);
    const losesWorkspace = this.options.access === "read" && seat.workspace && variant.args;
    this.adapt(
      { variant: { ...variant, env: Object.fromEntries(env) } },
      losesWorkspace ? "This version has no read-only mode, so it could not read the workspace." : undefined,
    );
  }
}
