// A seat of the demo: a child process that reads its prompt and answers from the script.
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { scriptedReply } from "../consult/demo/seat.js";

const { output, delayMs } = scriptedReply(process.argv.slice(2), await text(process.stdin));
await sleep(delayMs);
process.stdout.write(output);
