import { createCliBackend } from "../backends/cli/backend.js";
import type { Backend, BackendOptions } from "../contracts/backend.js";
import type { Seat } from "../contracts/seat.js";

/** Every kind but the CLI's is loaded only when a seat needs it. */
export async function createBackend(seat: Seat, options: BackendOptions): Promise<Backend> {
  switch (seat.kind) {
    case undefined:
    case "cli":
      return createCliBackend(seat, options);
    case "thread":
      return (await import("./threads/seat.js")).threadSeatBackend(seat, options);
    case "api":
      return (await import("../backends/api.js")).createApiBackend(seat, options);
    case "super-agents":
      return (await import("../backends/super-agents/backend.js")).createSuperAgentsBackend(seat, options);
  }
}
