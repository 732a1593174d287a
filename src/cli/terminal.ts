import type { Line } from "../report/document.js";
import { renderSpan, type Style } from "../report/markdown.js";
import { usesColour } from "./print.js";
import { painter } from "./style.js";
import { measure, wrap } from "./wrap.js";

const MAX_COLUMNS = 100;
const STATUS_COLOURS = { complete: "green", partial: "yellow", failed: "red", running: undefined } as const;

const COMMAND_START = /(?<=:) (?=(?:superbrain|git|npm|gh) |--)/;

function countColumns(stream: NodeJS.WriteStream): number {
  return Math.max(30, Math.min(stream.columns || 80, MAX_COLUMNS));
}

/** A command, or a path wider than the window, is left whole on a row of its own, where it can be copied. */
export function wrapProse(text: string, stream: NodeJS.WriteStream): string {
  const columns = countColumns(stream);
  const wrapLine = (line: string): string => {
    if (measure(line, columns) <= columns) return line;
    const lead = /^ {0,8}(?:[-!✓✗] )?/.exec(line)?.[0] ?? "";
    const room = columns - lead.length;
    const commandAt = COMMAND_START.exec(line)?.index ?? line.length;
    const rows = line
      .slice(lead.length, commandAt)
      .split(new RegExp(` ?([!-~]{${room},}) ?`))
      .flatMap((piece, index) => (index % 2 === 1 ? piece : wrap(piece, room)));
    return lead + [...rows, line.slice(commandAt + 1)].filter(Boolean).join(`\n${" ".repeat(lead.length)}`);
  };
  return text.split("\n").map(wrapLine).join("\n");
}

/** Wraps prose to the window, and shows emphasis as bold. A model's text is wrapped, but never styled. */
export function createTerminalStyle(stream: NodeJS.WriteStream): Style {
  const paint = painter(stream);
  const embolden = usesColour(stream) ? (text: string): string => paint("bold", text) : undefined;
  const columns = countColumns(stream);

  /** In a line that is too long, each part starts a row. */
  const fitToWindow = (lead: string, ...parts: string[]): string => {
    const whole = lead + parts.join("");
    if (measure(whole, columns) <= columns) return whole;
    return lead + parts.flatMap((part) => wrap(part, columns - lead.length)).join(`\n${lead.replace("- ", "  ")}`);
  };
  const render = (line: Line): string => line.map((span) => renderSpan(span, embolden)).join("");

  return {
    line(line, lead) {
      // A command moves to a row of its own, where it can be copied whole.
      const at = line.findIndex((span) => typeof span !== "string" && span.type === "command");
      return at > 0
        ? fitToWindow(lead, render(line.slice(0, at)), render(line.slice(at)))
        : fitToWindow(lead, render(line));
    },
    heading(line, status) {
      const colour = status && STATUS_COLOURS[status];
      return fitToWindow("", paint("bold", colour ? paint(colour, render(line)) : render(line)));
    },
    quote(markdown) {
      let inCode = false;
      const rows = markdown.split("\n").map((row) => {
        if (/^>? *```/.test(row)) inCode = !inCode;
        const lead = /^(?:> ?)? {0,8}(?:- )?/.exec(row)?.[0] ?? "";
        return inCode ? row : fitToWindow(lead, row.slice(lead.length));
      });
      return rows.join("\n");
    },
  };
}
