// The watchdog's entry point. Its stdin closes when the process that it guards has died.
import { reap } from "./reap.js";

let lastLine = "";
let unfinished = "";
for await (const chunk of process.stdin.setEncoding("utf8")) {
  const lines = `${unfinished}${chunk}`.split("\n");
  unfinished = lines.pop() ?? "";
  lastLine = lines.at(-1) ?? lastLine;
}
if (lastLine) await reap(lastLine);
