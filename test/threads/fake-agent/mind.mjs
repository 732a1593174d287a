// What a fake agent does, whichever protocol it speaks. By default it answers "heard: " and every message of its
// conversation so far, joined by " | ". A word in the latest message changes that:
//   HOLD gate    writes "working", and goes on once the test has opened that gate
//   DEAF         never ends, even when interrupted
//   RUN          asks to run a command, and answers with the decision
//   ASK          asks "Which colour?", and answers with the reply
//   LINES n gate answers with n numbered lines, one piece each, and ends once the gate, if any, is open
//   NEST         writes a tool call that is nested too deeply to copy (Claude only)
//   ENV NAME     answers with that variable, in two pieces
//   FAIL reason  fails for that reason
// Its script applies to every message: { answer, always: "RUN", rejectKey, rejects, forgetful, version, mcpServers }.
// With commandOutput, Codex starts a command that prints this and never ends.
import { appendFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const scriptPath = process.argv[3];
const folder = dirname(scriptPath);
export const script = JSON.parse(readFileSync(scriptPath, "utf8"));

const append = (path, value) => appendFileSync(path, `${JSON.stringify(value)}\n`);
const sessionPath = (id) => join(folder, `session-${id}`);
export const isSaved = (id) => !script.forgetful && existsSync(sessionPath(id));

export function send(message) {
  process.stdout.write(`${JSON.stringify(message)}\n`);
}

/** Hands over each line of stdin, and exits at its end. */
export function listen(onMessage) {
  append(`${scriptPath}.pids`, process.pid);
  console.log("A banner that is no JSON");
  let rest = "";
  process.stdin.setEncoding("utf8").on("end", () => process.exit(0));
  process.stdin.on("data", (chunk) => {
    const lines = (rest + chunk).split("\n");
    rest = lines.pop();
    for (const line of lines) onMessage(JSON.parse(line));
  });
}

/** Requests of our own, numbered from 0 as the real servers number theirs. */
export function createAsker(frame) {
  const open = [];
  return {
    ask: (...request) => new Promise((resolve) => frame(open.push(resolve) - 1, ...request)),
    settle: (id, reply) => open[id]?.(reply),
  };
}

/** Resolves with { text }, { error } or { interrupted }. `io` has write, approve, question, signal and facts. */
export async function think(session, prompt, io) {
  append(sessionPath(session), prompt);
  const { pid, env, argv } = process;
  const files = readdirSync(".", { recursive: true });
  append(`${scriptPath}.calls`, {
    prompt,
    session,
    pid,
    env,
    args: argv.slice(4),
    cwd: process.cwd(),
    files,
    ...io.facts,
  });
  const [, word, argument] = /\b(HOLD|DEAF|RUN|ASK|LINES|NEST|ENV|FAIL)\b ?(.*)/.exec(script.always ?? prompt) ?? [];
  const say = (...pieces) => {
    if (io.signal.aborted) return { interrupted: true };
    for (const piece of pieces) io.write(piece);
    return { text: pieces.join("") };
  };

  const passGate = async (gate) => {
    while (!io.signal.aborted && !existsSync(join(folder, `gate-${gate}`))) await sleep(20);
  };

  if (script.rejectKey) return { error: "401 Unauthorized: invalid API key" };
  if (word === "FAIL") return { error: argument };
  if (word === "DEAF") await new Promise(() => {});
  if (word === "RUN") return say(`decision: ${await io.approve("touch made.txt")}`);
  if (word === "ASK") return say(`reply: ${await io.question("Which colour?", ["Red", "Green"])}`);
  if (word === "NEST") {
    const input = `${"[".repeat(100_000)}${"]".repeat(100_000)}`;
    console.log(`{"type":"assistant","message":{"content":[{"type":"tool_use","input":${input}}]}}`);
    await passGate("never");
  }
  if (word === "LINES") {
    const [count, gate] = argument.split(" ");
    const outcome = say(...Array.from({ length: Number(count) }, (_, index) => `line ${index}\n`));
    if (gate) await passGate(gate);
    return outcome;
  }
  if (word === "ENV") return say(`${env[argument]}`.slice(0, 12), `${env[argument]}\n`.slice(12));
  if (word === "HOLD") {
    io.write("working\n");
    await passGate(argument);
  }
  const heard = readFileSync(sessionPath(session), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  return say(script.answer ?? `heard: ${heard.join(" | ")}`);
}
