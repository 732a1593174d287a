import type { Host } from "../../base/host.js";
import { packagePath } from "../../base/package.js";
import { planDemo } from "../../consult/demo/plan.js";
import { runConsultation } from "../../consult/run.js";
import { recordVerdict } from "../../history/verdict.js";
import { createTempFolder } from "../../process/temp-folder.js";

export interface Demo {
  /** Its state folder is temporary, so the user's own history is neither shown nor changed. */
  host: Host;
  /** Begins the consultation, once. Resolves when it is on record. */
  begin(): Promise<void>;
  close(): Promise<void>;
}

const VERDICT = {
  text: "Send an idempotency key, after one test charge. My lock would not have survived a crash.",
  sided_with: ["alder", "dogwood"],
};

/** The demo's consultation, with seats that write slowly enough to watch. */
export async function prepareDemo(caller: Host): Promise<Demo> {
  const plan = await planDemo(caller);
  const seats = plan.seats.map((seat) => ({
    ...seat,
    args: [packagePath("dist", "slow-demo-seat.js"), seat.id],
    output_format: "claude-json" as const,
  }));
  const folder = createTempFolder(caller.env);
  const host = { ...caller, env: { ...caller.env, SUPERBRAIN_HOME: folder.path } };
  const stopper = new AbortController();
  let opened: Promise<void> | undefined;
  let ended: Promise<unknown> | undefined;

  const play = async (onOpened: () => void): Promise<void> => {
    const { id, status } = await runConsultation({ ...plan, seats }, host, { signal: stopper.signal, onOpened });
    if (status === "complete") await recordVerdict(id, VERDICT, host);
  };
  return {
    host,
    begin() {
      opened ??= new Promise((resolve, reject) => {
        ended = play(resolve).catch(reject);
      });
      return opened;
    },
    async close() {
      stopper.abort();
      await ended;
      folder.remove();
    },
  };
}
