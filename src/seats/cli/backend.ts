import type { Backend, BackendOptions } from "../backend.js";
import type { CliSeat } from "../schemas/cli.js";
import { CliConversation } from "./conversation.js";
import { takesImages } from "./delivery.js";
import { notInstalled } from "./not-installed.js";
import { SeatProgram } from "./seat-program.js";

export function workspaceWarnings({ label, workspace: route }: CliSeat, workspace: string | undefined): string[] {
  if (workspace === undefined || route?.confined) return [];
  return [
    route
      ? `${label} cannot be confined to the workspace: it can read any file that you can, unmasked.`
      : `${label} has no read-only mode, so it gets no tools and cannot read the workspace.`,
  ];
}

/** A seat that is a program, started anew in an empty folder for each call. */
export function createCliBackend(seat: CliSeat, options: BackendOptions): Backend {
  const program = new SeatProgram(seat, options);
  const unavailable = program.found ? undefined : notInstalled(seat, options.host);
  return {
    remembers: false,
    takesImages: takesImages(seat),
    unavailable,
    warnings: unavailable ? [] : workspaceWarnings(seat, options.workspace),
    open: (openOptions) => new CliConversation(program, unavailable, openOptions),
  };
}
