import { argumentProblem, findProgram, type Program } from "../../process/executable.js";
import { createTempFolder, type TempFolder } from "../../process/temp-folder.js";
import type { BackendOptions } from "../backend.js";
import type { Failed } from "../events.js";
import type { CliSeat } from "../schemas/cli.js";
import { failed } from "../seat-error.js";
import { perNameArguments } from "./per-name.js";
import { probe, variantFor } from "./probe.js";
import { argumentsOf, filled, prepareLaunch, type Recipe, recipeOf, type Values, withRoute } from "./recipe.js";
import { rejectedOption, withoutOption } from "./rejected-option.js";
import { SeatProcess } from "./seat-process.js";

export interface Started {
  process: SeatProcess;
  folder: TempFolder;
  /** What to write to the program's stdin for a prompt. */
  inputFor(prompt: string): string | undefined;
}

/** A seat's installed program, and what its calls have taught us about how to start it. */
export class SeatProgram {
  readonly found: Program | undefined;
  /** What the user should know about the changes made to the recipe. */
  readonly adjustments: string[] = [];
  private readonly workspaceRoute: CliSeat["workspace"];
  private recipe: Recipe;
  private prepared = false;
  private versionAsked = false;

  constructor(
    readonly seat: CliSeat,
    private readonly options: BackendOptions,
  ) {
    const { host, workspace } = options;
    this.found = findProgram(seat.executable, { ...host, env: { ...host.env, ...seat.env } });
    this.workspaceRoute = workspace === undefined ? undefined : seat.workspace;
    this.recipe = withRoute(recipeOf(seat), this.workspaceRoute);
  }

  /** Must succeed once before the program is started. */
  async prepare(signal: AbortSignal): Promise<Failed | undefined> {
    if (this.prepared || !this.found) return undefined;
    const extra = await perNameArguments(this.seat, this.found, this.options.host, signal);
    if (!Array.isArray(extra)) return extra;
    if (!this.prepared) this.recipe = { ...this.recipe, options: [...this.recipe.options, ...extra] };
    this.prepared = true;
    return undefined;
  }

  start(program: Program, prompt: string): Started | Failed {
    const problemWith = (recipe: Recipe, text: string): string | undefined =>
      argumentProblem(program, argumentsOf(recipe, this.values(text)), this.options.host.platform);
    const problem = problemWith(this.recipe, prompt);
    if (problem === undefined) return this.launch(program, this.recipe, prompt);
    const route = this.workspaceRoute?.large_prompt ?? this.seat.large_prompt;
    const rewritten = Object.entries(route?.replace ?? {}).reduce(
      (text, [from, to]) => text.replaceAll(from, () => to),
      prompt,
    );
    const recipe = withRoute(this.recipe, route);
    if (route && problemWith(recipe, rewritten) === undefined) return this.launch(program, recipe, rewritten);
    return failed(
      "prompt_too_large",
      `The prompt cannot be passed whole: ${problem}.`,
      'Set the seat\'s prompt_transport to "stdin", give it a large_prompt route, or send less.',
    );
  }

  /** A process that waits for its prompt, for seats whose program can. */
  startEarly(program: Program): Started | undefined {
    const early = this.seat.early_start;
    if (!early || !this.prepared || this.recipe.prompt_transport !== "stdin") return undefined;
    const started = this.launch(
      program,
      { ...this.recipe, options: [...this.recipe.options, ...(early.args ?? [])] },
      undefined,
    );
    return {
      ...started,
      inputFor: (prompt) => filled(early.stdin ?? "{prompt}", { prompt, prompt_json: JSON.stringify(prompt) }),
    };
  }

  /** Learns from a start that failed before any model call. Resolves with whether another start is worth making. */
  async adaptTo(failure: Failed, signal: AbortSignal): Promise<boolean> {
    const option = rejectedOption(`${failure.raw?.stderr}\n${failure.raw?.stdout}`);
    const reduced = option === undefined ? undefined : withoutOption(this.recipe, option);
    if (reduced) {
      this.recipe = reduced;
      this.adjustments.push(`This version rejects ${option}, so it ran without it; it still has no more tools.`);
      return true;
    }
    if (!this.seat.variants || this.versionAsked || !this.found) return false;
    this.versionAsked = true;
    const { stdout } = await probe(this.seat, this.found, ["--version"], this.options.host, signal);
    const variant = variantFor(this.seat, stdout);
    if (!variant) return false;
    this.recipe = withRoute(this.recipe, variant);
    if (this.workspaceRoute && variant.args) {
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

  private values(prompt: string | undefined): Values {
    return { prompt, model: this.seat.model, effort: this.seat.effort, workspace: this.options.workspace };
  }

  private launch(program: Program, recipe: Recipe, prompt: string | undefined): Started {
    const { host, maxOutputBytes } = this.options;
    const folder = createTempFolder(host.env);
    try {
      const launch = prepareLaunch(program, recipe, { ...this.values(prompt), dir: folder.path }, host.env);
      const process = new SeatProcess(launch, this.seat.output_format, maxOutputBytes);
      return { process, folder, inputFor: () => (recipe.prompt_transport === "stdin" ? prompt : undefined) };
    } catch (error) {
      folder.remove();
      throw error;
    }
  }
}
