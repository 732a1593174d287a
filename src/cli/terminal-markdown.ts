import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";
import { usesColour } from "./print.js";
import { painter } from "./style.js";

const MAX_COLUMNS = 100;
const STATUS_COLOURS = { complete: "green", partial: "yellow", failed: "red" } as const;

/** Our Markdown with its prose wrapped to the window and its own headings in bold. Quoted answers are never styled. */
export function forTerminal(markdown: string, stream: NodeJS.WriteStream): string {
  const paint = painter(stream);
  const columns = Math.max(30, Math.min(stream.columns || 80, MAX_COLUMNS));
  let inCode = false;

  const styled = (line: string): string => {
    const colour = Object.entries(STATUS_COLOURS).find(([status]) => line.startsWith(`# ${status}`))?.[1];
    if (line.startsWith("#")) return paint("bold", colour ? paint(colour, line) : line);
    return usesColour(stream)
      ? line.replace(/^(- )?\*\*(.+?)\*\*/, (_, bullet = "", text: string) => bullet + paint("bold", text))
      : line;
  };

  const lines = markdown.split("\n").map((line) => {
    inCode = line.startsWith(">") && inCode !== /^> *```/.test(line);
    const text = styled(line);
    if (inCode || stringWidth(text) <= columns) return text;
    const lead = /^(?:> ?)?[ ]{0,8}(?:- )?/.exec(line)?.[0] ?? "";
    // A command moves to a line of its own, where it can be copied whole.
    const body = text.slice(lead.length).replace(/: (?=superbrain |npm |codex )/, ":\n");
    const wrapped = wrapAnsi(body, columns - lead.length, { hard: true });
    return lead + wrapped.replaceAll("\n", `\n${lead.replace("- ", "  ")}`);
  });
  return lines.join("\n");
}
