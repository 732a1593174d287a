import { readClock } from "../../base/clock.js";
import { clip, duration, oneLine } from "../../base/text.js";
import type { LineResult } from "../../consult/batch/run.js";
import { classifyEnding, type Scoreboard } from "../../consult/batch/scoreboard.js";
import { tell, tolerant } from "../print.js";
import { painter } from "../style.js";

export interface BatchProgress {
  /** Call it once the scoreboard has the result. `printing` runs while the bar is out of the way. */
  accept(result: LineResult, printing: () => void): void;
  end(): void;
}

const BAR_CELLS = 24;
const FRAME_MS = 1000;
const ERASE_LINE = "\r\x1b[K";

function describe(result: LineResult): string {
  if ("error" in result) return `line ${result.line}: ${result.error.message} ${result.error.hint}`;
  const { id, seats, tally, verdict } = result.audit;
  const leader = tally.at(-1)?.leader;
  const notes = [
    classifyEnding(result),
    leader && `answer ${clip(oneLine(leader), 40)}`,
    verdict?.answer && `expected ${clip(oneLine(verdict.answer), 40)}`,
    ...seats.map(({ label, rounds }) => rounds.at(-1)?.error && `${label}: ${rounds.at(-1)?.error?.code}`),
  ];
  return `line ${result.line}, run ${id}: ${notes.filter(Boolean).join(", ")}`;
}

function isNews(result: LineResult): boolean {
  return "error" in result || result.step !== "skip";
}

/** On a terminal, a bar under the lines that went wrong. Elsewhere, one line for each that ends. */
export function createBatchProgress(board: Scoreboard): BatchProgress {
  const stream = tolerant(process.stderr);
  const done = (): number => board.total - board.endings.unfinished;
  if (!stream.isTTY || process.env.TERM === "dumb") {
    return {
      accept(result, printing) {
        if (isNews(result)) tell(`[${done()}/${board.total}] ${describe(result)}`);
        printing();
      },
      end() {},
    };
  }

  const update = (line: string): boolean => stream.write(ERASE_LINE + line);
  const paint = painter(stream);
  const began = readClock();
  const draw = (): void => {
    const cells = Math.floor((BAR_CELLS * done()) / board.total);
    const bar = paint("cyan", "█".repeat(cells)) + paint("dim", "░".repeat(BAR_CELLS - cells));
    update(`${bar}  ${done()}/${board.total}  ${paint("dim", duration(readClock() - began))}`);
  };
  const timer = setInterval(draw, FRAME_MS).unref();
  draw();
  return {
    accept(result, printing) {
      update("");
      if (isNews(result) && classifyEnding(result) !== "complete") tell(describe(result));
      printing();
      draw();
    },
    end() {
      clearInterval(timer);
      update("");
    },
  };
}
