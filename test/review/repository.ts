import { execaSync } from "execa";
import { sandbox } from "../support/sandbox.js";

export const PAY = `export function pay(order, card) {
  const total = order.items.reduce((sum, item) => sum + item.price);
  if (card.expired) return;
  gateway.charge(card, total);
  log.info("paid", card.number);
  return receipt(order);
}
`;

export const SUM = {
  path: "src/pay.js",
  line: 2,
  quote: "order.items.reduce((sum, item) => sum + item.price)",
  severity: "high",
  title: "reduce has no initial value, so the total starts as an item object.",
  why: "With two items the total is a string, and an empty order throws.",
  fix: "Pass 0 as the initial value.",
};
export const LEAK = {
  path: "src/pay.js",
  line: 5,
  quote: 'log.info("paid", card.number);',
  severity: "critical",
  title: "The card number is written to the log.",
  why: "Every payment stores the full number in plain text.",
};
export const SILENT = {
  path: "src/pay.js",
  line: 3,
  quote: "if (card.expired) return;",
  severity: "low",
  title: "An expired card fails silently.",
};

/** A sandbox whose project is a repository: one commit on main, and a branch that adds src/pay.js. */
export function createRepository(baseFiles = {}) {
  const box = sandbox();
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
  const git = (...args) =>
    execaSync("git", [...identity, ...args], { cwd: box.project, env: box.env, extendEnv: false }).stdout;
  const commit = (message, files) => {
    for (const [path, text] of Object.entries(files)) box.write(path, text);
    git("add", "-A");
    git("commit", "-qm", message);
  };
  git("init", "-qb", "main");
  commit("Start", { "README.md": "# Shop\n", ...baseFiles });
  git("checkout", "-qb", "payments");
  commit("Take payments by card", { "src/pay.js": PAY });
  return Object.assign(box, { git, commit });
}
