// For callers that are models. They get a host whose working folder is the root, and no material from beyond it.

import { statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type * as z from "zod";
import { UsageError } from "../base/errors.js";
import { expandHome } from "../base/home.js";
import type { Host } from "../base/host.js";
import { checked, wrapValue } from "../config/check.js";
import type { Overrides } from "../config/schema.js";
import { planFollowUp } from "../consult/follow-up.js";
import { type ConsultInput, planConsultation } from "../consult/plan.js";
import { planResume } from "../consult/resume.js";
import { isWithin, resolveRealPath } from "../material/paths.js";
import { planReview, type ReviewInput } from "../review/plan.js";
import type { StoredRun } from "../runs/run-reader.js";
import type { Plan } from "../table/plan.js";

/** Whatever is left out here can name a program or reach beyond the root. */
type ConfinedOptions = Pick<
  ConsultInput,
  "request" | "diff" | "table" | "effort" | "overrides" | "seats" | "rounds"
> & {
  baseline?: string;
};
type ConfinedReview = Omit<ReviewInput, "baseline" | "config" | "workspace" | "root"> & { baseline?: string };

export function confinedHost({ root = ".", config }: { root?: string; config?: string }, host: Host): Host {
  // Resolved now, while relative paths still mean what the user meant.
  const absolute = (path: string): string => resolve(host.cwd, expandHome(path, host));
  const cwd = resolveRealPath(absolute(root));
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UsageError("bad_usage", `The root ${cwd} is not a folder.`, "Give --root the project's folder.");
  }
  const { SUPERBRAIN_HOME: state, SUPERBRAIN_CONFIG: inherited } = host.env;
  const chosen = config ?? inherited;
  const paths = {
    ...(state && { SUPERBRAIN_HOME: absolute(state) }),
    ...(chosen && { SUPERBRAIN_CONFIG: absolute(chosen) }),
  };
  return { ...host, cwd, env: { ...host.env, ...paths } };
}

/** Parses a tool's arguments, or throws a UsageError that names the field and the fix. */
export function checkedArguments<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  return checked(schema, wrapValue(value, "The arguments", "bad_usage"));
}

function refuseOuterWorkspace({ id, workspace }: { id?: string; workspace?: string }, host: Host, hint: string): void {
  if (workspace === undefined || isWithin(host.cwd, resolveRealPath(workspace))) return;
  throw new UsageError("refused", `Run ${id} let its seats read a folder outside the root folder ${host.cwd}.`, hint);
}

/** Desktop hosts may start a server in "/", where a root would confine nothing. */
function refuseWholeDisk({ cwd: root }: Host): void {
  if (dirname(root) !== root) return;
  const hint = "Ask the user to register the server as: superbrain mcp --root PROJECT_FOLDER";
  throw new UsageError("refused", "No file is sent while the root folder is the whole disk.", hint);
}

/** Plans a review, with a host from `confinedHost`. */
export function planConfinedReview(given: ConfinedReview, host: Host): Promise<Plan> {
  refuseWholeDisk(host);
  const baseline = given.baseline === undefined ? undefined : { text: given.baseline };
  return planReview({ ...given, root: host.cwd, baseline }, host);
}

/** Plans a consultation, or a follow-up of the run `earlier`, with a host from `confinedHost`. */
export async function planConfined(given: ConfinedOptions, host: Host, earlier?: string): Promise<Plan> {
  const root = host.cwd;
  const options = { ...given, root, baseline: given.baseline === undefined ? undefined : { text: given.baseline } };
  const plan = await (earlier === undefined ? planConsultation(options, host) : planFollowUp(earlier, options, host));
  const { workspace, follows, attachments = [] } = plan.header;
  if (attachments.length > 0 || plan.images) refuseWholeDisk(host);
  refuseOuterWorkspace({ id: follows, workspace }, host, "Start a new consultation instead.");
  return plan;
}

/** Plans the calls that a run lacks, with a host from `confinedHost`. */
export function planConfinedResume(run: StoredRun, host: Host, overrides: Overrides): Plan {
  const plan = planResume(run, host, overrides);
  refuseOuterWorkspace(run.header, host, `Ask the user to run: superbrain resume ${run.header.id}`);
  return plan;
}
