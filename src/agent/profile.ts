import { UsageError } from "../base/errors.js";
import type { Host } from "../base/host.js";
import { suggestion } from "../base/nearest.js";
import { listed } from "../base/text.js";
import { loadConfig } from "../config/config.js";
import { seatFromObject } from "../config/library-options.js";
import { seatFromSpec } from "../config/seats.js";
import type { Masker } from "../privacy/secrets.js";
import type { AgentOptions } from "../seats/agent.js";
import type { Tool } from "../seats/loop/tool.js";
import { BUILT_IN_TOOLS, COMMAND_TOOL } from "../seats/loop/tool-names.js";
import type { ApiSeat } from "../seats/schemas/api.js";
import type { CliSeat } from "../seats/schemas/cli.js";
import { isCliSeat, type Seat } from "../seats/seat.js";
import { findVendor } from "../seats/vendors/registry.js";
import type { Vendor } from "../seats/vendors/vendor.js";
import { createSeatMasker } from "../table/seating.js";
import { customTool } from "./custom-tool.js";
import { chooseSeat } from "./model-seat.js";
import { checkAgentOptions, listLoopOptions } from "./options.js";

export interface CliRuntime {
  name: string;
  seat: CliSeat;
  agent: NonNullable<Vendor["agent"]>;
}
/** An API seat runs on our own loop. */
type Runtime = CliRuntime | { name: "loop"; seat: ApiSeat; agent?: undefined };

/** An agent whose options have been checked. It holds nothing of any run. */
export interface Profile {
  options: AgentOptions;
  host: Host;
  runtime: Runtime;
  tools: Tool[];
  masker: Masker;
}

function chooseRuntime(seat: Seat): Runtime {
  if (seat.kind === "api") return { name: "loop", seat };
  const agent = isCliSeat(seat) ? findVendor(seat.vendor)?.agent : undefined;
  if (isCliSeat(seat) && seat.vendor && agent) return { name: seat.vendor, seat, agent };
  throw new UsageError(
    "unsupported",
    `${seat.label} cannot be run as an agent.`,
    'Use claude, codex, a seat that extends one of them or names it as its "vendor", or an API seat such as anthropic:MODEL.',
  );
}

function resolveSeat(options: AgentOptions, host: Host): Seat {
  const seat = chooseSeat(options);
  return typeof seat === "string"
    ? seatFromSpec(seat, loadConfig(options.config, host).seats)
    : seatFromObject(seat, host);
}

export function runsOnLoop(options: AgentOptions, host: Host): boolean {
  return resolveSeat(options, host).kind === "api";
}

function checkFit(options: AgentOptions, { seat }: Runtime): void {
  const loopOnly = listLoopOptions(options);
  if (seat.kind !== "api" && loopOnly.length > 0) {
    throw new UsageError(
      "unsupported",
      `${seat.label} runs its own loop, and cannot honour ${listed(loopOnly)}.`,
      "Leave that out, or use an API seat such as anthropic:MODEL.",
    );
  }
  if (seat.kind === "api" && options.webSearch) {
    const hint = "Give it a search tool of your own or an MCP server's, or use claude or codex.";
    throw new UsageError("unsupported", `${seat.label} is an API seat, and has no web search.`, hint);
  }
  if (options.allowCommands?.length && (options.policy ?? "read-only") === "read-only") {
    const message = "A command can change files, and the agent is read-only.";
    throw new UsageError("bad_usage", message, "Give it the policy workspace-write.");
  }
}

function checkToolNames(options: AgentOptions, tools: Tool[]): void {
  const known = [
    ...BUILT_IN_TOOLS,
    ...(options.allowCommands?.length ? [COMMAND_TOOL] : []),
    ...tools.map(({ name }) => name),
  ];
  const twin = known.find((name, index) => known.indexOf(name) !== index);
  if (twin) throw new UsageError("bad_usage", `Two tools are named "${twin}".`, "Give each its own name.");
  // A server's tools are not known until it runs.
  const prefixes = Object.keys(options.mcpServers ?? {}).map((server) => `mcp__${server}__`);
  const isKnown = (pattern: string): boolean =>
    pattern.includes("*") || known.includes(pattern) || prefixes.some((prefix) => pattern.startsWith(prefix));
  const ofSubagents = Object.values(options.subagents ?? {}).flatMap((subagent) => subagent.tools ?? []);
  const unknown = [options.allowTools ?? [], options.denyTools ?? [], ofSubagents]
    .flat()
    .find((name) => !isKnown(name));
  if (unknown) throw new UsageError("bad_usage", `There is no tool "${unknown}".`, suggestion(unknown, known));
}

export function createProfile(options: AgentOptions, host: Host): Profile {
  checkAgentOptions(options);
  const runtime = chooseRuntime(resolveSeat(options, host));
  checkFit(options, runtime);
  const tools = (options.tools ?? []).map(customTool);
  checkToolNames(options, tools);
  return {
    options: { ...options, seat: chooseSeat(options), model: undefined },
    host,
    runtime,
    tools,
    masker: createSeatMasker([runtime.seat], host),
  };
}
