import { createLogUpdate } from "log-update";
import stringWidth from "string-width";
import { counted, duration, oneLine, printable } from "../../base/text.js";
import { describeCall } from "../../runs/call-name.js";
import type { JournalEntry } from "../../runs/journal.js";
import { tell, tolerant } from "../print.js";
import { painter } from "../style.js";
import type { Progress } from "./progress.js";

interface Row {
  label: string;
  round: string;
  state: string;
  phase: "idle" | "busy" | "done" | "failed";
  since: number;
  tookMs: number;
}

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_MS = 100;
const ACTIVITY: Partial<Record<string, string>> = {
  started: "thinking",
  reasoning: "thinking",
  text: "writing",
  tool_call: "reading",
  request: "waiting",
};

/** By columns, of which a Chinese character takes two. */
function fitted(text: string, columns: number): string {
  const characters = [...printable(oneLine(text))].slice(0, columns);
  while (stringWidth(characters.join("")) > columns) characters.pop();
  return characters.join("") + " ".repeat(columns - stringWidth(characters.join("")));
}

/** A seat reviews several parts at once, and its one line must stand for them all. */
function sumUpParts(calls: readonly Row[]): Partial<Row> {
  const busy = calls.filter(({ phase }) => phase === "busy");
  const failed = calls.find(({ phase }) => phase === "failed");
  const answered = counted(calls.filter(({ phase }) => phase === "done").length, "part");
  const since = Math.min(...calls.map((call) => call.since));
  const tookMs = Math.max(...calls.map((call) => call.since + call.tookMs)) - since;
  const state = [`${answered} answered`, busy.length > 0 && `${busy.length} running`, failed?.state];
  return {
    since,
    tookMs,
    phase: busy.length > 0 ? "busy" : failed ? "failed" : "done",
    state: state.filter(Boolean).join(", "),
  };
}

function describeChange(entry: JournalEntry): Partial<Row> {
  switch (entry.type) {
    case "call_started":
      return {
        round: describeCall(entry),
        state: "asked",
        phase: "busy",
        since: Date.parse(entry.at),
      };
    case "call_refused":
      return { round: describeCall(entry), state: entry.error.code.replaceAll("_", " "), phase: "failed" };
    case "call_progress": {
      const state = entry.event.type === "notice" ? entry.event.message : ACTIVITY[entry.event.type];
      return state ? { state } : {};
    }
    case "call_finished": {
      const { error, duration_ms: tookMs } = entry.result;
      return error
        ? { state: error.code.replaceAll("_", " "), phase: "failed", tookMs }
        : { state: "answered", phase: "done", tookMs };
    }
    default:
      return {};
  }
}

/** One line a seat, redrawn in place. */
export function createLiveProgress(): Progress {
  const stream = tolerant(process.stderr);
  // Some terminals, such as those of `script` and `docker -t`, report no size, and nothing would be drawn.
  stream.columns ||= 80;
  stream.rows ||= 24;
  // A hidden cursor would stay hidden after a SIGKILL.
  const update = createLogUpdate(stream, { showCursor: true });
  const paint = painter(stream);
  const rows = new Map<string, Row>();
  const calls = new Map<string, Row & { seat: string }>();

  const draw = (): void => {
    if (rows.size === 0) return;
    const labelColumns = Math.min(28, Math.max(...[...rows.values()].map(({ label }) => stringWidth(label))));
    const spinner = SPINNER.charAt(Math.floor(Date.now() / FRAME_MS) % SPINNER.length);
    const marks = { idle: " ", busy: paint("cyan", spinner), done: paint("green", "✓"), failed: paint("red", "✗") };
    const lines = [...rows.values()].map(({ label, round, state, phase, since, tookMs }) => {
      const time = phase === "idle" ? "" : duration(phase === "busy" ? Math.max(0, Date.now() - since) : tookMs);
      const rest = fitted(state, Math.max(0, stream.columns - labelColumns - 27)).trimEnd();
      return `${marks[phase]} ${fitted(label, labelColumns)}  ${round.padEnd(7)}  ${paint("dim", time.padStart(10))}  ${rest}`;
    });
    update(lines.join("\n"));
  };
  const timer = setInterval(draw, FRAME_MS).unref();
  const addRow = (key: string, label: string): void => {
    rows.set(key, { label, round: "", state: "", phase: "idle", since: 0, tookMs: 0 });
  };

  return {
    accept(entry) {
      if (entry.type === "run_started") {
        tell(`Run ${entry.run.id}`);
        for (const { id, label } of entry.run.seats) addRow(id, label);
        if (entry.run.chair) addRow("", entry.run.chair.label);
      } else if (entry.type === "warning") {
        if (entry.seat) return;
        update.clear();
        tell(`warning: ${entry.message}`);
      } else if ("seat" in entry) {
        const row = rows.get(entry.chair ? "" : entry.seat);
        if (!row) return;
        const call = { ...row, ...calls.get(entry.call), ...describeChange(entry), seat: entry.seat };
        calls.set(entry.call, call);
        const parts = [...calls.values()].filter(({ seat, round }) => seat === call.seat && round === call.round);
        Object.assign(row, call, parts.length > 1 ? sumUpParts(parts) : {});
      }
    },
    end() {
      clearInterval(timer);
      draw();
      update.done();
      if (rows.size > 0) tell("");
    },
  };
}
