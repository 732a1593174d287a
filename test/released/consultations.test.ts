import { execaSync } from "execa";
import { test } from "vitest";
import { sandbox } from "../support/sandbox.js";
import { matchSnapshot, pinCommand, readFixture } from "./snapshot.js";
import { vendorBox } from "./vendors.js";

const SEED = ["--seed", "pinned"];
const SEATS = ["alpha", "bravo", "charlie"];
const says = (...texts) => ({ rounds: texts.map((text) => ({ text })) });
const picks = (answer, more = "") => `Because it is ${answer}.\n\nANSWER: ${answer}\nCONFIDENCE: medium${more}`;
const RATE_LIMITED = { stdout: "", stderr: "Error: 429 rate limit exceeded", exit: 1 };

function tableOf(seats) {
  const box = sandbox();
  box.env.TZ = "UTC";
  box.table(seats);
  return box;
}

/** Pins what the command prints, what the seats received, and the run as `show` gives it. */
async function pinRun(name, box, args, { seats = ["alpha"], views = ["full", "json"] } = {}) {
  const earlier = Object.fromEntries(seats.map((seat) => [seat, box.calls(seat).length]));
  await pinCommand(`digest/${name}`, box, [...args, ...SEED]);
  const received = (seat) => box.calls(seat).slice(earlier[seat]);
  const prompts = seats.flatMap((seat) =>
    received(seat).map(({ prompt }, index) => `======== ${seat}, call ${index + 1}\n${prompt}`),
  );
  if (seats.length > 0) await matchSnapshot(`prompts/${name}`, prompts.join("\n"), box);
  for (const view of views) await pinCommand(`${view}/${name}`, box, ["show", "last", `--${view}`]);
}

test("an open question with long replies, and its follow-up", async () => {
  const reply = (seat, round) => readFixture(`replies/open-tenancy/s${seat}-${round}.md`);
  const box = tableOf(Object.fromEntries(SEATS.map((id, at) => [id, says(reply(at + 1, 1), reply(at + 1, 2))])));
  const request = box.write("request.json", {
    question: "What should our data architecture be in twelve months, and what do we do first?",
    context: "Six engineers, Rails and one Postgres primary. Two prospects demand EU data residency.",
    constraints: ["No dedicated DBA", "Five months"],
  });
  await pinRun("open-question", box, ["consult", "--request", request], { views: ["full"] });
  await pinRun("follow-up", box, ["follow-up", "last", "And with ten times the traffic?"], { views: [] });
});

test("choices with long replies", async () => {
  const script = (seat) => says(picks(seat === 2 ? "C" : "B"), readFixture(`replies/vote-tenancy/s${seat}-2.md`));
  const box = tableOf({ alpha: script(1), bravo: script(2), charlie: script(3) });
  const choices = ["Shard now", "Add a replica", "Move the tenant"].flatMap((choice) => ["--choice", choice]);
  await pinRun("choices", box, ["consult", "What do we do first?", ...choices], { views: ["full"] });
});

test("a split vote with a chair, a baseline and a verdict, and the record of it", async () => {
  const box = tableOf({
    alpha: says(picks("A"), picks("A", "\nCHANGED: no\nRANKING: Peer A > Peer B"), "Two of three prefer SQLite."),
    bravo: says(`As Bravo, I say this. ${picks("B")}`, picks("A", "\nCHANGED: yes, because Peer A is right")),
    charlie: says(picks("B"), picks("B", "\nCHANGED: no\nRANKING: Peer B > Peer A")),
  });
  const baseline = box.write(`${box.home}/view.md`, "I lean to Postgres.\n");
  const ask = ["consult", "Which store?", "--choice", "SQLite", "--choice", "Postgres", "--chair", "alpha"];
  await pinCommand("digest/dry-run", box, [...ask, ...SEED, "--dry-run"]);
  await pinCommand("json/dry-run", box, [...ask, ...SEED, "--dry-run", "--json"]);
  await pinRun("chair", box, [...ask, "--baseline", baseline], { seats: SEATS });
  await pinCommand("full/prompts", box, ["show", "last", "--prompts"]);
  await pinCommand("full/one-seat", box, ["show", "last", "--seat", "bravo"]);

  await pinCommand("digest/verdict", box, ["verdict", "last", "Ship.", "--answer", "SQLite", "--sided-with", "alpha"]);
  await pinCommand("digest/after-verdict", box, ["show", "last"]);
  await pinCommand("full/verdict", box, ["show", "last", "--full"]);
  await pinCommand("json/verdict", box, ["show", "last", "--json"]);
  await pinCommand("json/history", box, ["history", "--json"]);
  await pinCommand("json/history-search", box, ["history", "store", "--json"]);
  await pinCommand("json/stats", box, ["stats", "--json"]);
  await pinCommand("json/prune", box, ["prune", "--keep", "0", "--json"]);
});

test("a blind review of a short answer in another language", async () => {
  const box = tableOf({ alpha: says(picks("42"), picks("42")), bravo: says(picks("41"), picks("42.0")) });
  const args = ["consult", "Six times seven?", "--short-answer", "--blind", "--language", "French"];
  await pinRun("blind-short-answer", box, args, { seats: ["alpha", "bravo"] });
});

test("an output schema that one seat misses", async () => {
  const box = tableOf({ alpha: { text: '{"safe": true}' }, bravo: { text: '{"safe": "maybe"}' } });
  const output_schema = { type: "object", properties: { safe: { type: "boolean" } }, required: ["safe"] };
  const request = box.write("request.json", { question: "Is it safe?", output_schema });
  await pinRun("output-schema", box, ["consult", "--request", request]);
});

test("files and a diff, with citations that do not match them", async () => {
  const box = tableOf({
    alpha: { text: "src/lock.ts:2 never releases.\n\nPOSITION: Fix it first.\nCONFIDENCE: high" },
    bravo: { text: "See src/lock.ts:90 and src/absent.ts:3.\n\nPOSITION: Ship it.\nCONFIDENCE: low" },
  });
  const git = (...args) => execaSync("git", args, { cwd: box.project, env: box.env, extendEnv: false });
  box.write("src/lock.ts", "export function lock() {\n  take();\n  release();\n}\n");
  box.write("notes.md", "# Notes\n\nThe lock guards the queue.\nDB_PASSWORD=hunter2hunter2\n");
  git("init");
  git("add", ".");
  git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "Start");
  box.write("src/lock.ts", "export function lock() {\n  take();\n}\n");
  await pinRun("files-and-diff", box, ["consult", "Safe to ship?", "-f", "notes.md", "-f", "src", "--diff"]);
});

test("a failed seat, and the resume that mends it", async () => {
  const box = tableOf({ alpha: {}, bravo: {}, charlie: RATE_LIMITED });
  await pinRun("failed-seat", box, ["consult", "Which way?", "--strict"]);
  box.script("charlie", {});
  await pinCommand("digest/resumed", box, ["resume", "last"]);
  await pinCommand("json/resumed", box, ["show", "last", "--json"]);
});

test("a failed run", async () => {
  const box = tableOf({ alpha: {}, bravo: RATE_LIMITED });
  await pinRun("failed-run", box, ["consult", "Which way?"], { seats: [] });
});

test("the JSON of a consultation, a batch, an agent, a thread, the presets and an error", async () => {
  const box = vendorBox({ threads: true });
  const pinJson = (name, args, options?) => pinCommand(`json/${name}`, box, [...args, "--json"], options);
  await pinJson("seats", ["seats"]);
  await pinJson("usage-error", ["show", "last"]);
  await pinJson("consult", ["consult", "Which way?", ...SEED]);
  await pinJson("agent", ["agent", "Find the race.", "--seat", "claude"]);
  await pinJson("agent-list", ["agent", "--list"]);
  await pinJson("thread-start", ["thread", "start", "review", "Find the race.", "--backend", "codex", "--wait"]);
  await pinJson("thread-list", ["thread", "list"]);
  await pinJson("thread-read", ["thread", "read", "review", "--full"]);
  await pinJson("thread-status", ["thread", "status", "review"]);

  for (const name of ["claude", "codex", "kimi"]) box.behave(name, { answer: picks(name === "kimi" ? "5" : "4") });
  const input = '{"question": "Two and two?", "expected": 4}\n{"question": "Two and three?", "expected": 5}\n';
  await pinJson("batch", ["batch", "-", "--rounds", "1", ...SEED], { input });
});
