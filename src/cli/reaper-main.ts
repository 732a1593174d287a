// The watchdog's entry point. Its stdin closes when the process that it guards has died.
import { createLineSplitter } from "../base/json-lines.js";
import { reap } from "./reap.js";

let lastLine = "";
const lines = createLineSplitter(({ text }) => {
  lastLine = text;
});
// The splitter is never ended: a line that the death cut short must not replace the one before.
for await (const chunk of process.stdin) lines.write(chunk);
if (lastLine) await reap(lastLine);
