// A seat of the inspector's demo: it writes its scripted answer a sentence at a time.

import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { formatJsonLine } from "../base/json-lines.js";
import { scriptedReply } from "../consult/demo/seat.js";

const { answer, delayMs } = scriptedReply(process.argv.slice(2), await text(process.stdin));
const send = (value: unknown): boolean => process.stdout.write(formatJsonLine(value));
const [prose = ""] = answer.split("\n\n");
for (const sentence of prose.split(/(?<=\.) /)) {
  await sleep(delayMs * 0.8);
  send({ type: "assistant", message: { content: [{ type: "text", text: `${sentence}\n` }] } });
}
await sleep(delayMs);
send({ type: "result", subtype: "success", is_error: false, result: answer });
