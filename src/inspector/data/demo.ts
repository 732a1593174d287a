import type { Host } from "../../base/host.js";
import { packagePath } from "../../base/package.js";
import { planDemo } from "../../consult/demo/plan.js";
import { runConsultation } from "../../consult/run.js";
import { recordVerdict } from "../../history/verdict.js";
import { createTempFolder } from "../../process/temp-folder.js";
import { planReviewDemo } from "../../review/demo.js";
import { runReview } from "../../review/run.js";
import type { Plan } from "../../table/plan.js";
import type { ProtocolOptions } from "../../table/run.js";

export interface Demo {
  /** Its state folder is temporary, so the user's own history is neither shown nor changed. */
  host: Host;
  /** Begins the runs, once. Resolves when all are on record. */
  begin(): Promise<void>;
  close(): Promise<void>;
}

const VERDICT = {
  text: "Send an idempotency key, after one test charge. My lock would not have survived a crash.",
  sided_with: ["alder", "dogwood"],
};

/** The vote is the run that the page opens on, so its seats write slowly enough to watch. */
async function playVote(plan: Plan, host: Host, options: ProtocolOptions): Promise<void> {
  const seats = plan.seats.map((seat) => ({
    ...seat,
    args: [packagePath("dist", "slow-demo-seat.js"), seat.id],
    output_format: "claude-json" as const,
  }));
  const { id, status } = await runConsultation({ ...plan, seats }, host, options);
  if (status === "complete") await recordVerdict(id, VERDICT, host);
}

/** An open question, a review and a vote. */
export async function prepareDemo(caller: Host): Promise<Demo> {
  const runs = [
    { plan: await planDemo(caller, "open"), play: runConsultation },
    { plan: await planReviewDemo(caller), play: runReview },
    { plan: await planDemo(caller, "vote"), play: playVote },
  ];
  const folder = createTempFolder(caller.env);
  const host = { ...caller, env: { ...caller.env, SUPERBRAIN_HOME: folder.path } };
  const stopper = new AbortController();
  const endings: Promise<unknown>[] = [];
  let opened: Promise<void> | undefined;

  // One after another, so that the list's order is always the same.
  const openAll = async (): Promise<void> => {
    for (const { plan, play } of runs) {
      if (stopper.signal.aborted) return;
      await new Promise<void>((resolve, reject) => {
        endings.push(play(plan, host, { signal: stopper.signal, onOpened: () => resolve() }).catch(reject));
      });
    }
  };
  return {
    host,
    begin() {
      opened ??= openAll();
      return opened;
    },
    async close() {
      stopper.abort();
      await Promise.all(endings);
      folder.remove();
    },
  };
}
