import { join } from "node:path";
import { expect, test } from "vitest";
import { createRepository, SUM } from "../review/repository.js";
import { BIN } from "../support/sandbox.js";
import { readDocument, shellFences } from "./fences.js";

test("the pre-push hook reviews what a push adds, and blocks it while a finding stands", () => {
  const box = createRepository();
  box.table({ ann: { findings: [SUM] }, bob: { findings: [] } });
  box.write(join(box.bin, "superbrain"), `#!/bin/sh\nexec node "${BIN}" "$@"\n`, 0o755);
  box.write(join(box.bin, "sed"), `#!/bin/sh\nPATH="${process.env.PATH}" exec sed "$@"\n`, 0o755);
  const hook = shellFences(readDocument("docs/gates.md")).find((script) => script.startsWith("#!/bin/sh"));
  box.write(".git/hooks/pre-push", hook, 0o755);
  box.git("init", "-q", "--bare", join(box.root, "remote.git"));
  box.git("remote", "add", "origin", join(box.root, "remote.git"));
  box.git("config", "alias.dismiss", "!superbrain dismiss");
  const listBranches = () => box.git("ls-remote", "--heads", "origin").match(/\w+$/gm);

  box.git("push", "origin", "main");
  expect(box.runIds()).toEqual([]);

  box.write("draft.js", "notCommitted();\n");
  expect(() => box.git("push", "origin", "payments")).toThrow(/The gate says no/);
  expect(listBranches()).toEqual(["main"]);
  expect(box.audit().coverage.reviewed).toEqual(["src/pay.js"]);

  box.git("dismiss", "last", "F1");
  box.git("tag", "v1");
  box.git("push", "--dry-run", "origin", "v1");
  // The dismissal belongs to the branch that is pushed, whichever is checked out.
  box.git("checkout", "-q", "main");
  box.git("push", "origin", "payments");
  expect(listBranches()).toEqual(["main", "payments"]);
  box.git("checkout", "-q", "payments");

  box.commit("Add a draft", {});
  box.git("push", "origin", "payments");
  expect(box.calls("ann").findLast(({ round }) => round === 1).prompt).toMatch(/^(?!.*DIFF src).*DIFF draft\.js/s);

  // A copy of what the remote has, a commit that changes nothing, and a deletion.
  box.git("push", "origin", "payments:copy");
  box.git("commit", "--allow-empty", "-m", "Run CI again");
  box.git("push", "origin", "payments", ":copy");
  expect(listBranches()).toEqual(["main", "payments"]);
  expect(box.runIds()).toHaveLength(4);
});
