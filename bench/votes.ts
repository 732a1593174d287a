// Replays recorded answers through the tally and its tie-break, learning only from earlier questions.
// Usage: tsx bench/votes.ts VOTES.jsonl, with lines of { task, gold, answers: { MODEL: ANSWER } }.
import { readFileSync } from "node:fs";
import * as z from "zod";
import { buildScorecard, buildSeatCard, type Scorecard } from "../src/history/index/scorecard.js";
import { computeWeights, RUNS_WEIGHED } from "../src/history/tie-break.js";
import type { Audit } from "../src/runs/audit.js";
import { foldJournal } from "../src/runs/fold.js";
import { isUnanimous } from "../src/runs/tally.js";
import { journalOf } from "../test/support/stored-runs.js";

const questionSchema = z.object({
  task: z.string(),
  gold: z.string(),
  answers: z.record(z.string(), z.string().nullable()),
});
type Question = z.infer<typeof questionSchema>;

/** Points above the best single seat. */
const TARGETS: Record<string, number> = { crux: -1, math: 3 };

function auditOf({ gold, answers }: Question, weights?: Record<string, number>): Audit {
  const seats = Object.fromEntries(Object.entries(answers).map(([seat, answer]) => [seat, [answer || {}]]));
  const { entries } = journalOf({ seats, verdict: { answer: gold } });
  const audit = foldJournal(weights ? [...entries, { seq: 0, at: "", type: "weights", weights }] : entries);
  if (!audit) throw new Error("The journal has no first entry.");
  return audit;
}

/** Marks are exact matches with the gold answer, which is stricter than the track record's own comparison. */
function replay(task: string, questions: Question[]): void {
  const record: Scorecard[] = [];
  let [right, rightWithoutWeights, ties, unanimous, rightWhenUnanimous] = [0, 0, 0, 0, 0];
  for (const question of questions) {
    const plain = auditOf(question);
    const isTied = plain.tally[0]?.leader === null;
    const seats = plain.seats.map((seat) => buildSeatCard(seat, plain));
    const audit = isTied ? auditOf(question, computeWeights(record.slice(-RUNS_WEIGHED), seats)) : plain;
    ties += Number(isTied);
    if (plain.tally.some(isUnanimous)) {
      unanimous++;
      rightWhenUnanimous += Number(plain.tally[0]?.leader === question.gold);
    }
    right += Number(audit.tally[0]?.leader === question.gold);
    rightWithoutWeights += Number(plain.tally[0]?.leader === question.gold);
    const card = buildScorecard(audit);
    if (card) record.push(card);
  }
  const percent = (count: number): number => (100 * count) / questions.length;
  const rightBy = (seat: string): number => questions.filter(({ answers, gold }) => answers[seat] === gold).length;
  const best = Math.max(...Object.keys(questions[0]?.answers ?? {}).map(rightBy));
  const gain = percent(right - best);
  const target = Object.entries(TARGETS).find(([name]) => task.startsWith(name))?.[1] ?? Number.NEGATIVE_INFINITY;
  console.log(
    `${task} (${questions.length} questions, ${ties} ties): best seat ${percent(best).toFixed(1)}%, ` +
      `table with ties unbroken ${percent(rightWithoutWeights).toFixed(1)}%, with the tie-break ${percent(right).toFixed(1)}% ` +
      `(${gain.toFixed(1)} points over the best seat; target: at least ${target})${gain >= target ? "" : " MISSED"}`,
  );
  // A skipped round 2 is half of a question's calls.
  console.log(
    `  --rounds auto skips round 2 for ${unanimous}, which saves ${(percent(unanimous) / 2).toFixed(1)}% of all calls; ` +
      `${rightWhenUnanimous} of those answers are right`,
  );
  if (gain < target) process.exitCode = 1;
}

const [path] = process.argv.slice(2);
if (!path) throw new Error("Give the path of a file of recorded votes.");
const all = readFileSync(path, "utf8")
  .trim()
  .split("\n")
  .map((line) => questionSchema.parse(JSON.parse(line)));
for (const task of new Set(all.map((question) => question.task))) {
  replay(
    task,
    all.filter((question) => question.task === task),
  );
}
