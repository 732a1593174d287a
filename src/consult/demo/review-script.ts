import type { DemoRole } from "./role.js";

export const PATCH = `diff --git a/src/refund.js b/src/refund.js
--- a/src/refund.js
+++ b/src/refund.js
@@ -1,6 +1,10 @@
-export async function refund(orderId) {
+export async function refund(orderId, amount) {
   const order = await db.orders.get(orderId);
-  if (order.refunded) return;
-  await gateway.refund(order.charge, order.total);
-  await db.orders.update(orderId, { refunded: true });
+  if (amount > order.total) throw new Error("Too much");
+  const cents = amount * 100;
+  gateway.refund(order.charge, cents);
+  await db.orders.update(orderId, {
+    refunded: order.refunded + amount,
+  });
+  log.info("refunded", orderId);
 }
`;

const path = "src/refund.js";
const overdraw = {
  path,
  line: 3,
  quote: 'if (amount > order.total) throw new Error("Too much");',
  severity: "critical",
};
const unawaited = { path, line: 5, quote: "gateway.refund(order.charge, cents);", severity: "high" };

const writeBlock = (value: unknown): string => `\`\`\`json\n${JSON.stringify(value, null, 2)}\n\`\`\``;

function buildRole(
  id: string,
  findings: unknown[],
  verdicts: [words: string, verdict: string, reason: string][],
): DemoRole {
  return {
    id,
    first: writeBlock({ findings }),
    second: (_, claim) =>
      writeBlock({ verdicts: verdicts.map(([words, verdict, reason]) => ({ id: claim(words), verdict, reason })) }),
  };
}

export const REVIEW_ROLES: DemoRole[] = [
  buildRole(
    "alder",
    [
      {
        ...overdraw,
        title: "Repeated partial refunds can exceed the order's total.",
        why: "The check ignores earlier refunds, so two refunds of 60 on an order of 100 both pass.",
        fix: "Compare order.refunded + amount with the total.",
      },
      {
        ...unawaited,
        title: "The gateway's refund is no longer awaited.",
        why: "If the gateway rejects it, the order is still marked as refunded, and the rejection is unhandled.",
        fix: "Await the call before updating the order.",
      },
    ],
    [
      ["exceed", "confirm", "Line 3 never reads order.refunded."],
      ["awaited", "confirm", "Line 5 drops the promise."],
      ["fraction", "confirm", "19.99 * 100 is 1998.9999999999998."],
      ["log line", "minor", "The amount is in the database."],
    ],
  ),
  buildRole(
    "birch",
    [
      {
        ...overdraw,
        title: "The limit ignores earlier refunds, so partial refunds can exceed the total.",
        why: "Each refund is compared with the order's whole total.",
      },
      {
        path,
        line: 4,
        quote: "const cents = amount * 100;",
        severity: "medium",
        title: "The amount in cents can have a fraction.",
        why: "Floating point turns 19.99 into 1998.9999999999998 cents.",
        fix: "Round the result.",
      },
    ],
    [
      ["exceed", "confirm", "Nothing replaces the check that was removed."],
      ["awaited", "confirm", "The old code awaited it."],
      ["fraction", "unsure", "It depends on whether the gateway's client rounds."],
      ["log line", "minor", "It is a matter of taste."],
    ],
  ),
  buildRole(
    "cedar",
    [
      {
        path,
        line: 9,
        quote: 'log.info("refunded", orderId);',
        severity: "low",
        title: "The log line omits the amount.",
      },
    ],
    [
      ["exceed", "confirm", "Two calls with 60 pass on a total of 100."],
      ["awaited", "confirm", "A rejected refund would still be recorded."],
      ["fraction", "reject", "The old code passed order.total as it was, so the client takes fractions."],
      ["log line", "minor", "It breaks nothing."],
    ],
  ),
];
