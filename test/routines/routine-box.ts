import { readFileSync } from "node:fs";
import { join } from "node:path";
import { addFromFlags } from "../../src/cli/routine-flags.js";
import { TABLES } from "../../src/cli/routine-tables.js";
import { sweep } from "../../src/routines/sweep.js";
import { viewRoutine } from "../../src/routines/views.js";

/** Adds routines to a sandbox. Only `routine` starts a process. */
export function withRoutines(box) {
  async function results(options = {}) {
    const found = [];
    const onResult = (result) => found.push(result);
    await sweep({ tables: TABLES, signal: new AbortController().signal, onResult, ...options }, box.host);
    return found;
  }
  return Object.assign(box, {
    routine: async (...args) => (await box.json(["routine", ...args])).json,
    add: (name, prompt, flags, args = []) => addFromFlags(name, prompt, flags, args, box.host),
    show: (name) => viewRoutine(name, box.host),
    results,
    /** One sweep, as the status of each result. */
    sweep: async (options?) => (await results(options)).map(({ status, reason }) => reason ?? status),
    /** Changes a routine's stored state, as the passing of time would. */
    editState(name, changes) {
      const path = join(box.state, "routines", name, "state.json");
      box.write(path, { ...JSON.parse(readFileSync(path, "utf8")), ...changes });
    },
  });
}

export const LONG_AGO = { next_at: "2020-01-01T00:00:00.000Z" };
export const now = (name) => ({ names: [name], now: true });
