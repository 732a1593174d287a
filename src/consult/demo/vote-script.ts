import type { DemoRole } from "./role.js";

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

export const VOTE_ROLES: DemoRole[] = [
  {
    id: "alder",
    motto: "share no transaction",
    first: `The charge (charge.js:5) and its record (charge.js:6) share no transaction. If the worker dies between them, the retry sees an unpaid order and charges again. Only the gateway can know that it has seen this charge before.

POSITION: Send the order id as an idempotency key, so that a retry cannot charge again.
ANSWER: A
CONFIDENCE: high`,
    second: (
      peer,
    ) => `Send the order id as an idempotency key. It is the one fix that survives a crash between the charge and its record. Gateways forget keys, so retries must end before they do.

FLAW in ${peer("birch")}: The very crash that causes the retry releases the lock.
FLAW in ${peer("cedar")}: It trades double charges for lost ones.
FLAW in ${peer("dogwood")}: A look-up is needless if retries end in time.

POSITION: Use the order id as an idempotency key, and end retries before it expires.
ANSWER: A
CONFIDENCE: high
CHANGED: no
RANKING: ${peer("dogwood")} > ${peer("birch")} > ${peer("cedar")}`,
  },
  {
    id: "birch",
    motto: "check-then-act",
    first: `I am Birch, and I see a check-then-act race. After 30 s the queue starts a second worker, and both pass the test at charge.js:4. Holding a row lock until the update lets only one through.

POSITION: Lock the order's row, so that two workers cannot both see it unpaid.
ANSWER: B
CONFIDENCE: high`,
    second: (
      peer,
    ) => `${peer("alder")} found a case that I missed: one worker, a crash after charge.js:5, and no race at all. A key covers that and my overlap too.

FLAW in ${peer("alder")}: It does not say how long a key lasts.
FLAW in ${peer("cedar")}: Failed jobs stay unpaid until someone looks.
FLAW in ${peer("dogwood")}: The look-up can time out too.

POSITION: Use an idempotency key; a lock stops only the overlapping case.
ANSWER: A
CONFIDENCE: high
CHANGED: yes, because a crash between the charge and the update releases the lock, and the retry charges again.
RANKING: ${peer("alder")} > ${peer("dogwood")} > ${peer("cedar")}`,
  },
  {
    id: "cedar",
    motto: "stop the harm",
    first: `First stop the harm. Nothing here shows that this gateway accepts idempotency keys, and turning retries off is one setting. Reconcile failed jobs by hand until the real fix ships.

POSITION: Turn retries off today; a missed charge is easier to fix than a double one.
ANSWER: C
CONFIDENCE: medium`,
    second: (
      peer,
    ) => `Turn retries off today. A key helps only if the gateway honours it, which nobody has checked; the call at charge.js:12 suggests that it may not.

FLAW in ${peer("alder")}: It assumes that the gateway honours keys.
FLAW in ${peer("birch")}: It holds a lock across a network call.
FLAW in ${peer("dogwood")}: It assumes that the gateway has a look-up.

POSITION: Turn retries off until someone confirms that the gateway honours keys.
ANSWER: C
CONFIDENCE: medium
CHANGED: no
RANKING: ${peer("alder")} > ${peer("dogwood")} > ${peer("birch")}`,
  },
  {
    id: "dogwood",
    motto: "forget a key",
    first: `A timeout at charge.js:5 does not say whether the card was charged, so no local state can be trusted. Send a key. Gateways forget a key after a time, often a day, so late retries need a look-up.

POSITION: Use an idempotency key, because a timed-out charge may have succeeded.
ANSWER: A
CONFIDENCE: medium`,
    second: (peer) => `Send a key, after one test charge shows that the gateway honours it.

FLAW in ${peer("alder")}: It overlooks that keys expire.
FLAW in ${peer("birch")}: A lock cannot help when the reply is lost.
FLAW in ${peer("cedar")}: Its doubt is fair, but takes minutes to settle.

POSITION: Use an idempotency key, after one test that the gateway honours it.
ANSWER: A
CONFIDENCE: high
CHANGED: no
RANKING: ${peer("alder")} > ${peer("cedar")} > ${peer("birch")}`,
  },
];
