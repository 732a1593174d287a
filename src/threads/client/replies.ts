import { UsageError } from "../../base/errors.js";
import { STEPS, wordHint } from "../../base/hint.js";
import type { Host } from "../../base/host.js";
import { counted, listed } from "../../base/text.js";
import type { Reply } from "../../seats/backend.js";
import { type PendingRequest, replySchema } from "../../seats/session/thread.js";
import { answerRequest } from "./control.js";
import { pendingRequests, threadStatus } from "./reading.js";

function findRequest(target: string, host: Host): PendingRequest {
  const matches = /^r_[\da-f]+$/.test(target)
    ? pendingRequests(host).filter(({ id }) => id.startsWith(target))
    : threadStatus(target, host).requests;
  const [only] = matches;
  if (only && matches.length === 1) return only;
  if (only) {
    const ids = listed(matches.map(({ id }) => id));
    throw new UsageError("ambiguous", `${matches.length} requests are waiting: ${ids}.`, "Give the id of one.");
  }
  throw new UsageError(
    "not_found",
    `No request is waiting for "${target}".`,
    wordHint`A request ends with its time limit, its turn or its process; ${STEPS.threadStatus} shows those that are left.`,
  );
}

function parseReply({ id, questions }: PendingRequest, words: string[]): Reply {
  const decided = words.length === 1 ? replySchema.safeParse({ decision: words[0] }).data : undefined;
  const isOnOffer = questions?.[0]?.options.includes(words[0] ?? "");
  if (decided && !isOnOffer) return decided;
  if (!questions) throw new UsageError("bad_usage", `${id} asks for an approval.`, "Reply accept, decline or cancel.");
  if (words.length !== questions.length) {
    const message = `${id} has ${counted(questions.length, "question")}, and got ${counted(words.length, "answer")}.`;
    throw new UsageError("bad_usage", message, "Give one for each, in quotes if it has spaces.");
  }
  return {
    answers: Object.fromEntries(questions.map((question, index) => [question.id, words.slice(index, index + 1)])),
  };
}

/** Answers as a person types it. `target` is a request's id, or a thread with one request waiting. */
export async function answerInWords(
  target: string,
  words: string[],
  host: Host,
): Promise<{ request: PendingRequest; reply: Reply }> {
  const waiting = findRequest(target, host);
  const reply = parseReply(waiting, words);
  return { request: await answerRequest(waiting.id, reply, host), reply };
}
