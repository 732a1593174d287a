import type { Backend, BackendOptions } from "../seats/backend.js";
import { createCliBackend } from "../seats/cli/backend.js";
import type { Seat } from "../seats/seat.js";

/** Every kind but the CLI's is loaded only when a seat needs it. */
export async function createBackend(seat: Seat, options: BackendOptions): Promise<Backend> {
  switch (seat.kind) {
    case undefined:
    case "cli":
      return createCliBackend(seat, options);
    case "thread":
      return (await import("../threads/seat/backend.js")).createThreadBackend(seat, options);
    case "api":
      return (await import("../seats/api/backend.js")).createApiBackend(seat, options);
    case "super-agents":
      return (await import("../seats/super-agents/backend.js")).createSuperAgentsBackend(seat, options);
  }
}
