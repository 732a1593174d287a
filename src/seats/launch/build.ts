import type { Environment } from "../../base/host.js";
import { withoutHostMarkers } from "../../process/environment.js";
import { fieldsSchema, readPreset } from "../presets.js";
import type { CliSeat, Route } from "../schemas/cli.js";
import { findSessionVendor, findVendor } from "../vendors/registry.js";
import type { LaunchOptions, SeatLaunch } from "./options.js";
import { namesOption } from "./rejected-option.js";
import { buildSeatEnvironment, expandGroups, fill, fillEach } from "./template.js";
import { adaptUngroupedToSession } from "./ungrouped.js";

/** A thread's effort may be any word that its program knows. */
export type LaunchSeat = Omit<CliSeat, "effort"> & { effort?: string | undefined };

type FullRoute = { [Field in keyof Route]-?: NonNullable<Route[Field]> };

function applyRoute(base: FullRoute, route: Route | undefined): FullRoute {
  return {
    args: route?.args ?? base.args,
    optional_args: route?.optional_args ?? base.optional_args,
    prompt_transport: route?.prompt_transport ?? base.prompt_transport,
    env: { ...base.env, ...route?.env },
    files: { ...base.files, ...route?.files },
  };
}

/** The seat's own fields, under each of its routes that the options select. */
function chooseRoute(seat: LaunchSeat, options: LaunchOptions): FullRoute & { prompt: string | undefined } {
  const { mode, access, isolated, variant } = options;
  const workspace = isolated && access === "read" ? seat.workspace : undefined;
  const large = options.route === "large_prompt" ? (workspace?.large_prompt ?? seat.large_prompt) : undefined;
  const empty: FullRoute = { args: [], optional_args: [], prompt_transport: "stdin", env: {}, files: {} };
  const forEffort = seat.effort ? { files: seat.effort_files } : undefined;
  let route = [seat, forEffort, workspace, variant, large].reduce(applyRoute, empty);
  if (!isolated) route = { ...empty, env: route.env };
  if (mode === "session") {
    const held = seat.acp_args
      ? { args: seat.acp_args, optional_args: [] }
      : adaptUngroupedToSession(seat.vendor, route.args, route.optional_args);
    route = { ...route, ...held, prompt_transport: "stdin" };
  }
  let { prompt } = options;
  for (const [from, to] of Object.entries(large?.replace ?? {})) prompt = prompt?.replaceAll(from, () => to);
  return { ...route, prompt };
}

/** A user's thread gets the variables that the config adds, and the one for effort. The preset's isolate a seat. */
function buildThreadEnvironment({ id, env = {}, effort }: LaunchSeat, inherited: Environment): Environment {
  const preset = fieldsSchema.catch({}).parse(readPreset(id)?.env);
  const own = Object.entries(env).filter(([name, value]) => (value === "{effort}" ? effort : preset[name] !== value));
  return { ...withoutHostMarkers(inherited), ...fillEach(own, { effort }) };
}

/** Builds every launch of a CLI: as a seat, a thread seat, a thread or an agent. It starts and writes nothing. */
export function buildLaunch(seat: LaunchSeat, options: LaunchOptions): SeatLaunch {
  const { isolated, dir, workspace, perNameArgs = [], dropped = [], modelCatalog, variant } = options;
  const { model, effort } = seat;
  const inSession = options.mode === "session";
  const route = chooseRoute(seat, options);
  const values = { model, effort, ...(isolated && { prompt: route.prompt, dir, workspace }) };
  const groups = { ...seat.arg_groups, ...variant?.arg_groups };
  const expand = (args: string[]): string[] => expandGroups(args, groups, inSession);
  // No argument can hold a NUL, which a peer's answer may.
  const fillArgs = (args: string[]): string[] => args.map((arg) => fill(arg, values).replaceAll("\0", "\u2400"));

  const vendor = inSession ? findSessionVendor(seat) : isolated ? undefined : findVendor(seat.vendor);
  const modelInProtocol = inSession && vendor?.session.selectsModel;
  const modelArgs = modelInProtocol ? [] : [model && seat.model_args, effort && seat.effort_args];
  const earlyArgs = options.route === "early_start" ? (seat.early_start?.args ?? []) : [];
  const optionalArgs = route.optional_args
    .map(expand)
    .filter((group) => !dropped.some((option) => namesOption(group, option)));
  const optionArgs = [
    ...fillArgs(expand(modelArgs.flatMap((group) => group || []))),
    ...perNameArgs,
    ...fillArgs(options.deliveryArgs ?? []),
    ...fillArgs(modelCatalog ? (seat.model_catalog?.args ?? []) : []),
    ...fillArgs([...expand(earlyArgs), ...optionalArgs.flat()]),
  ];

  const template = expand(route.args);
  const stdin = (isolated && !inSession && seat.stdin) || "{prompt}";
  const preset: SeatLaunch = {
    args: fillArgs(template),
    env:
      inSession && !isolated
        ? buildThreadEnvironment(seat, options.env)
        : buildSeatEnvironment(options.env, route.env, values),
    files: { ...fillEach(Object.entries(route.files), values), ...(modelCatalog && { "models.json": modelCatalog }) },
    input: route.prompt_transport === "stdin" ? fill(stdin, { prompt: route.prompt ?? "" }) : undefined,
  };
  const own = vendor?.buildLaunch({ ...options, effort }, preset);

  const listed = own?.args ?? preset.args;
  const marked = listed.includes("{options}") ? listed : [...listed, "{options}"];
  const args = marked.flatMap((arg) => (arg === "{options}" ? optionArgs : [arg]));
  const holdsPrompt = [template, modelArgs, optionalArgs, Object.values(route.files)]
    .flat(2)
    .some((text) => text?.includes("{prompt}"));
  if (route.prompt_transport === "argv" && !holdsPrompt) args.push(...fillArgs(["{prompt}"]));
  return {
    args,
    env: { ...preset.env, ...own?.env },
    files: { ...preset.files, ...own?.files },
    input: own?.input ?? preset.input,
  };
}

/** The options with `option` dropped, if the launch has it and can do without it. */
export function dropOption(
  seat: LaunchSeat,
  options: LaunchOptions,
  option: string | undefined,
): LaunchOptions | undefined {
  if (option === undefined) return undefined;
  const reduced = { ...options, dropped: [...(options.dropped ?? []), option] };
  const [before, after] = [options, reduced].map((choice) => namesOption(buildLaunch(seat, choice).args, option));
  return before && !after ? reduced : undefined;
}
