import { readFileSync } from "node:fs";
import { join } from "node:path";

/** Adds the routine commands to a sandbox. */
export function withRoutines(box) {
  const routine = async (...args) => (await box.json(["routine", ...args])).json;
  return Object.assign(box, {
    routine,
    /** One sweep, as the status of each result. */
    sweep: async (...args) => (await routine("run", ...args)).results.map(({ status, reason }) => reason ?? status),
    /** Changes a routine's stored state, as the passing of time would. */
    editState(name, changes) {
      const path = join(box.state, "routines", name, "state.json");
      box.write(path, { ...JSON.parse(readFileSync(path, "utf8")), ...changes });
    },
  });
}

export const LONG_AGO = { next_at: "2020-01-01T00:00:00.000Z" };
