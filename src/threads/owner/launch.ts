import { statSync } from "node:fs";
import type { Environment, Host } from "../../base/host.js";
import { withoutHostMarkers } from "../../process/environment.js";
import type { Program } from "../../process/executable.js";
import { notInstalled } from "../../seats/cli/backend.js";
import { perNameArguments } from "../../seats/cli/per-name.js";
import { probe, variantFor } from "../../seats/cli/probe.js";
import { argumentsOf, filled, prepareLaunch, type Recipe, recipeOf, withRoute } from "../../seats/cli/recipe.js";
import { rejectedOption, withoutOption } from "../../seats/cli/rejected-option.js";
import { presetFields } from "../../seats/presets.js";
import { type CliSeat, cliSeatSchema } from "../../seats/schemas/cli.js";
import { failed } from "../../seats/seat-error.js";
import { SessionError } from "../../seats/session/driver.js";
import { programOf } from "../choice.js";
import { makeSeatFolder } from "../seat/folder.js";
import type { LaunchPlan, LaunchRequest } from "./launcher.js";

/** The preset's recipe with the thread's model and effort, unless the protocol carries those. */
function baseRecipe({ backend: { definition, profile }, settings }: LaunchRequest): Recipe {
  const groups = [settings.model && definition.model_args, settings.effort && definition.effort_args];
  const options = profile.selectsModel ? [] : groups.flatMap((group) => group || []);
  return { ...recipeOf(definition), options, prompt_transport: "stdin" };
}

/** What the user's config adds to the preset's variables, and the one for effort. The rest isolate a seat. */
function workingVariables({ id, env = {} }: CliSeat, effort: string | undefined): Environment {
  const preset = cliSeatSchema.safeParse(presetFields(id)).data?.env ?? {};
  const kept = Object.entries(env).filter(([name, value]) => (value === "{effort}" ? effort : preset[name] !== value));
  return Object.fromEntries(kept.map(([name, value]) => [name, filled(value, { effort })]));
}

function planForWork(request: LaunchRequest, program: Program): LaunchPlan {
  const { thread, backend, settings } = request;
  if (!statSync(thread.cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new SessionError(
      failed("exit_failure", `Its folder, ${thread.cwd}, is gone.`, "Restore it, or start a new thread."),
    );
  }
  const usual = { ...withoutHostMarkers(request.env), ...workingVariables(backend.definition, settings.effort) };
  const route = backend.profile.working(settings, usual);
  const recipe = withRoute(baseRecipe(request), { optional_args: [], ...route });
  const args = [
    ...program.leadingArgs,
    ...argumentsOf({ ...recipe, files: {} }, { model: settings.model, effort: settings.effort }),
  ];
  const env = { ...usual, ...route.env };
  return {
    launch: () => ({ command: program.command, args, cwd: thread.cwd, env }),
    dropRejected: () => false,
    dispose() {},
  };
}

async function planForSeat(request: LaunchRequest, program: Program, host: Host): Promise<LaunchPlan> {
  const { thread, backend, settings, signal } = request;
  const { definition, profile } = backend;
  if (
    definition.variants &&
    variantFor(definition, (await probe(definition, program, ["--version"], host, signal)).stdout)
  ) {
    const hint = `Seat it as a CLI, or upgrade it: ${definition.install_hint}`;
    throw new SessionError(
      failed("exit_failure", `This ${definition.executable} cannot hold a thread without tools.`, hint),
    );
  }
  const switchedOff = await perNameArguments(definition, program, host, signal);
  if (!Array.isArray(switchedOff)) throw new SessionError(switchedOff);

  const workspace = thread.seat?.workspace;
  const preset = withRoute(baseRecipe(request), workspace === undefined ? undefined : definition.workspace);
  const route = profile.seated?.(preset) ?? { optional_args: [], ...profile.working(settings, request.env) };
  let recipe = withRoute({ ...preset, options: [...preset.options, ...switchedOff] }, route);
  const values = { dir: thread.cwd, model: settings.model, effort: settings.effort, workspace };
  return {
    dispose: await makeSeatFolder(thread.cwd),
    launch: () => prepareLaunch(program, recipe, values, request.env),
    dropRejected(output) {
      const option = rejectedOption(output);
      const reduced = option === undefined ? undefined : withoutOption(recipe, option);
      recipe = reduced ?? recipe;
      return reduced !== undefined;
    },
  };
}

/** How to start a thread's program: as its user has set it up, or for a seat, as isolated as its preset. */
export async function planLaunch(request: LaunchRequest, platform: NodeJS.Platform): Promise<LaunchPlan> {
  const { thread, backend, env } = request;
  const host = { env, cwd: thread.cwd, platform };
  const program = programOf(backend, host);
  if (!program) throw new SessionError({ type: "failed", error: notInstalled(backend.definition) });
  return thread.seat ? planForSeat(request, program, host) : planForWork(request, program);
}
