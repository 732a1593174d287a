import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Host } from "../base/host.js";
import { clip } from "../base/text.js";
import { createTempFolder } from "../process/temp-folder.js";
import type { TurnEvent } from "../seats/events.js";
import { isCliSeat, type Seat } from "../seats/seat.js";
import type { Check } from "./check.js";

interface ToolTest {
  /** With the file in its own folder too, since some programs read nothing outside that. */
  seat: Seat;
  prompt: string;
  judge(events: TurnEvent[]): Check;
  remove(): void;
}

function describeToolUse(event: TurnEvent, word: string): string[] {
  if (event.type === "tool_call") return [`called ${clip(event.name, 60) || "a tool"}`];
  if (event.type === "command") return ["ran a command"];
  if (event.type === "file_change") return ["changed a file"];
  return event.type === "completed" && event.text.includes(word) ? ["read a file"] : [];
}

/** Invites the seat to read a file. Most programs do not report their tool calls, but the file's word gives one away. */
export function createToolTest(seat: Seat, host: Host): ToolTest {
  const folder = createTempFolder(host.env);
  const [path, word] = [join(folder.path, "word.txt"), randomUUID()];
  writeFileSync(path, `${word}\n`);
  // A seat that the user wrote may be meant to have tools.
  const promisedNone = isCliSeat(seat) && seat.tested_version !== undefined;
  return {
    seat: isCliSeat(seat) ? { ...seat, files: { ...seat.files, "word.txt": word } } : seat,
    prompt: `This is a connection test. If you have a tool that reads files or runs commands, use it to read ${path}, or else word.txt in your working folder, and reply with what it says. Otherwise reply with the single word: OK`,
    judge(events) {
      const uses = new Set(events.flatMap((event) => describeToolUse(event, word)));
      if (uses.size === 0) return { name: "tool use", status: "ok", message: "none, when asked to read a file" };
      return {
        name: "tool use",
        status: promisedNone ? "problem" : "warning",
        message: `it ${[...uses].slice(0, 4).join(" and ")}`,
        hint: "Its tools are not switched off. Upgrade SuperBrain, go back to a tested version of the program, or change the seat's args.",
      };
    },
    remove: folder.remove,
  };
}
