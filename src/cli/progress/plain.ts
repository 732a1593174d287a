import { clip, duration, oneLine } from "../../base/text.js";
import { describeCall } from "../../runs/call-name.js";
import type { ReviewFacts } from "../../runs/findings/schema.js";
import { tell } from "../print.js";
import type { Progress } from "./progress.js";

/** One line for each thing that happens, for logs and host agents. */
export function createPlainProgress(): Progress {
  let review: ReviewFacts | undefined;
  return {
    accept(entry) {
      if (entry.type === "run_started") {
        review = entry.run.review;
        tell(`Run ${entry.run.id}`);
      }
      if (entry.type === "run_resumed") tell("Resumed");
      if (entry.type === "warning") tell(`warning: ${entry.seat ? `${entry.seat}: ` : ""}${oneLine(entry.message)}`);
      if (entry.type === "warning" || !("seat" in entry)) return;
      const say = (text: string): void =>
        tell(`${describeCall(entry, review)} ${entry.seat}: ${clip(oneLine(text), 300)}`);
      if (entry.type === "call_started") say("asked");
      if (entry.type === "call_refused") say(`${entry.error.code}: ${entry.error.hint}`);
      if (entry.type === "call_progress" && entry.event.type === "notice") say(entry.event.message);
      if (entry.type !== "call_finished") return;
      const { error, duration_ms } = entry.result;
      say(error ? `${error.code}: ${error.message}` : `answered in ${duration(duration_ms)}`);
    },
    end() {},
  };
}
