export type DemoFormat = "text" | "claude-json" | "codex-jsonl" | "kimi-jsonl";

export const QUESTION = "Some customers are charged twice when this job is retried. What should we fix first?";
export const CHOICES = ["Idempotency key", "Row lock", "No retries"];
export const BASELINE = "Two workers probably take the same order, so I would lock the row.";

export const FILE = {
  path: "charge.js",
  text: `// The queue retries this job when it throws or runs for more than 30 s.
export async function chargeOrder(orderId) {
  const order = await db.orders.get(orderId);
  if (order.paid) return;
  await gateway.charge({ card: order.card, amount: order.total });
  await db.orders.update(orderId, { paid: true });
}
`,
};

export interface Part {
  id: string;
  label: string;
  format: DemoFormat;
  thinkingMs: number;
  /** Words of its first answer, by which the others find it among their peers. */
  motto: string;
  first: string;
  /** `peer` gives the label under which this seat was shown another's answer. */
  second(peer: (id: string) => string): string;
}

export const PARTS: Part[] = [
  {
    id: "alder",
    label: "Alder",
    format: "claude-json",
    thinkingMs: 900,
    motto: "share no transaction",
    first: `The charge (charge.js:5) and its record (charge.js:6) share no transaction. If the worker dies between them, the retry sees an unpaid order and charges again. Only the gateway can know that it has seen this charge before.

POSITION: Send the order id as an idempotency key, so that a retry cannot charge again.
ANSWER: A
CONFIDENCE: high`,
    second: (
      peer,
    ) => `${peer("birch")}'s lock is released by the very crash that causes the retry. ${peer("cedar")} trades double charges for lost ones. ${peer("dogwood")} is right that keys expire, so retries must end before they do.

POSITION: Use the order id as an idempotency key, and end retries before it expires.
ANSWER: A
CONFIDENCE: high
CHANGED: no
RANKING: ${peer("dogwood")} > ${peer("birch")} > ${peer("cedar")}`,
  },
  {
    id: "birch",
    label: "Birch",
    format: "codex-jsonl",
    thinkingMs: 1300,
    motto: "check-then-act",
    first: `I am Birch, and I see a check-then-act race. After 30 s the queue starts a second worker, and both pass the test at charge.js:4. Holding a row lock until the update lets only one through.

POSITION: Lock the order's row, so that two workers cannot both see it unpaid.
ANSWER: B
CONFIDENCE: high`,
    second: (
      peer,
    ) => `${peer("alder")} found a case that I missed: one worker, a crash after charge.js:5, and no race at all. A key covers that and my overlap too. ${peer("cedar")} and ${peer("dogwood")} both leave a paid order marked unpaid for longer than they need to.

POSITION: Use an idempotency key; a lock stops only the overlapping case.
ANSWER: A
CONFIDENCE: high
CHANGED: yes, because a crash between the charge and the update releases the lock, and the retry charges again.
RANKING: ${peer("alder")} > ${peer("dogwood")} > ${peer("cedar")}`,
  },
  {
    id: "cedar",
    label: "Cedar",
    format: "kimi-jsonl",
    thinkingMs: 700,
    motto: "stop the harm",
    first: `First stop the harm. Nothing here shows that this gateway accepts idempotency keys, and turning retries off is one setting. Reconcile failed jobs by hand until the real fix ships.

POSITION: Turn retries off today; a missed charge is easier to mend than a double one.
ANSWER: C
CONFIDENCE: medium`,
    second: (
      peer,
    ) => `${peer("alder")} and ${peer("dogwood")} both assume that the gateway honours keys, which nobody has checked; the call at charge.js:12 suggests that it may not. ${peer("birch")} holds a lock across a network call.

POSITION: Turn retries off until someone confirms that the gateway honours keys.
ANSWER: C
CONFIDENCE: medium
CHANGED: no
RANKING: ${peer("alder")} > ${peer("dogwood")} > ${peer("birch")}`,
  },
  {
    id: "dogwood",
    label: "Dogwood",
    format: "text",
    thinkingMs: 1100,
    motto: "forget a key",
    first: `A timeout at charge.js:5 does not say whether the card was charged, so no local state can be trusted. Send a key. Gateways forget a key after a time, often a day, so late retries need a look-up.

POSITION: Use an idempotency key, because a timed-out charge may have succeeded.
ANSWER: A
CONFIDENCE: medium`,
    second: (
      peer,
    ) => `${peer("alder")} overlooks expiry, and ${peer("birch")} cannot help when the reply is lost. ${peer("cedar")}'s doubt about the gateway is fair, and takes one test charge to settle.

POSITION: Use an idempotency key, after one test that the gateway honours it.
ANSWER: A
CONFIDENCE: high
CHANGED: no
RANKING: ${peer("alder")} > ${peer("cedar")} > ${peer("birch")}`,
  },
];
