// A seat's program for tests. It logs how it was called, then does what its script file says for that round.
// It starts thousands of times in a test run, so it avoids what is slow to load: the ES module loader and streams.
const { appendFileSync, closeSync, existsSync, readdirSync, readFileSync, writeFileSync } = require("node:fs");

const [scriptPath, ...args] = process.argv.slice(2);
const script = JSON.parse(readFileSync(scriptPath, "utf8"));
const write = (stream, data) => writeFileSync({ stdout: 1, stderr: 2 }[stream], data);
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const lines = (...values) => values.map((value) => `${JSON.stringify(value)}\n`).join("");
const forever = () => sleep(600_000);

const FORMATS = {
  text: (answer) => `${answer}\n`,
  "claude-json": (answer, { model }) =>
    lines(
      { type: "system", subtype: "init", model },
      { type: "assistant", message: { model, content: [{ type: "text", text: answer }] } },
      {
        type: "result",
        subtype: "success",
        is_error: false,
        result: answer,
        total_cost_usd: 0.01,
        usage: { input_tokens: 100, output_tokens: 10 },
      },
    ),
  "codex-jsonl": (answer) =>
    lines(
      { type: "thread.started", thread_id: "t" },
      { type: "item.completed", item: { type: "agent_message", text: answer } },
      { type: "turn.completed", usage: { input_tokens: 50, output_tokens: 5 } },
    ),
  "kimi-jsonl": (answer) =>
    lines({ role: "assistant", content: answer }, { role: "meta", type: "session.resume_hint", content: "To resume" }),
  "droid-jsonl": (answer) =>
    lines({ type: "message", role: "assistant", text: answer }, { type: "completion", finalText: answer }),
};

// Commands that call no model, such as --version, by the words that they start with.
const command = Object.entries(script.commands ?? {}).find(([words]) => args.join(" ").startsWith(words))?.[1];
const rejected = script.rejects?.find((option) => args.some((arg) => arg.startsWith(option)));
if (command || rejected) {
  write("stdout", command?.stdout ?? "");
  write("stderr", command ? (command.stderr ?? "") : `error: unknown option '${rejected}'\n`);
  process.exit(command ? (command.exit ?? 0) : 1);
}

appendFileSync(`${scriptPath}.pids`, `${process.pid}\n`);
if (script.ignoreSignals) for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, () => {});
const stdin = script.readStdin === false ? "" : readFileSync(0, "utf8");
const prompt = script.transport === "argv" && !stdin ? args.at(-1) : stdin;
const isSecondRound = /This is the review round|Reviewers raised the findings/.test(prompt);
const round = prompt.includes("You chair a") ? 3 : isSecondRound ? 2 : 1;
// `when` holds steps for prompts that contain some words, such as one part of a review.
const special = script.when?.find(({ has, round: only = round }) => only === round && prompt.includes(has));
const step = { ...script, ...script.rounds?.[round - 1], ...special };

// In a review, a seat reports those of its `findings` whose file it is shown. `judge` maps words of a finding to a
// verdict, and any other finding is confirmed.
if (step.findings && step.text === undefined) {
  const findings = step.findings.filter(({ path }) => !path || prompt.includes(`BEGIN DIFF ${path} `));
  const verdicts = [...prompt.matchAll(/^(F\d+): .*/gm)].map(([line, id]) => {
    const verdict = Object.entries(step.judge ?? {}).find(([words]) => line.includes(words))?.[1] ?? "confirm";
    return { id, verdict, reason: `Seat ${script.number} says ${verdict}.` };
  });
  step.text = `Here it is.\n\`\`\`json\n${JSON.stringify(round === 1 ? { findings } : { verdicts })}\n\`\`\``;
}

if (step.child) {
  // "escaped" leaves the process group; "pipe" keeps our stdout open.
  const code = 'process.on("SIGTERM", () => {}); setTimeout(() => {}, 600000)';
  const { spawn } = require("node:child_process");
  const child = spawn(process.execPath, ["-e", step.stubbornChild ? code : "setTimeout(() => {}, 600000)"], {
    detached: step.child === "escaped",
    stdio: step.child === "pipe" ? "inherit" : "ignore",
  });
  child.unref();
  appendFileSync(`${scriptPath}.pids`, `${child.pid}\n`);
}
const present = readdirSync(".", { withFileTypes: true });
const files = Object.fromEntries(
  present.map((entry) => [entry.name, entry.isFile() ? readFileSync(entry.name, "utf8") : null]),
);
appendFileSync(
  `${scriptPath}.calls`,
  lines({ round, prompt, args, cwd: process.cwd(), env: process.env, pid: process.pid, files }),
);
writeFileSync("litter.txt", "left behind by the seat");

async function reply() {
  if (step.first) write("stdout", step.first);
  while (step.gate && !existsSync(step.gate)) await sleep(20);
  if (step.hang) await forever();
  while (step.flood) write(step.flood, step.floodWith ?? "x".repeat(65_536));
  if (step.run) {
    const { spawn } = require("node:child_process");
    const { text } = require("node:stream/consumers");
    const inner = spawn(step.run[0], step.run.slice(1), { env: step.runEnv });
    const [stderr, exit] = await Promise.all([text(inner.stderr), new Promise((resolve) => inner.on("exit", resolve))]);
    step.text = `inner exit ${exit}: ${stderr}`;
  }

  const output = Buffer.from(
    step.stdout ?? FORMATS[script.format](step.text ?? `View number ${script.number} in round ${round}.`, step),
  );
  for (let at = 0, size = step.chunkBytes ?? output.length; at < output.length; at += size) {
    write("stdout", output.subarray(at, at + size));
    if (step.chunkBytes) await sleep(1);
  }
  write("stderr", step.stderr ?? "");
  if (step.closeStdout) closeSync(1);
  if (step.linger) await forever();
  if (step.signal) process.kill(process.pid, step.signal);
  process.exit(step.exit ?? 0);
}

void reply();
