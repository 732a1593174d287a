import type { Host } from "../base/host.js";
import { installCommand, skillStatus } from "../skill/installer.js";
import type { Check } from "./check.js";

/** One check for each installed copy. Having none is fine: not everyone works through a host agent. */
export function checkSkill(host: Host): Check[] {
  return skillStatus({ hosts: [] }, host).flatMap((copy): Check[] => {
    const check = (status: Check["status"], finding: string, hint?: string): Check[] => [
      { name: "skill", status, message: `${copy.path} ${finding}`, hint },
    ];
    switch (copy.state) {
      case "current":
        return check("ok", "is current");
      case "stale":
        return check("warning", "is stale: it is not this version's skill", `Run: ${installCommand(copy)}`);
      case "edited":
        return check(
          "warning",
          "differs from this version's skill, and may be stale: it was edited, or installed some other way",
          `To replace it and keep a backup, run: ${installCommand(copy)} --force`,
        );
      case "unreadable":
        return check("warning", "cannot be read", "Check the folder's permissions.");
      default:
        return [];
    }
  });
}
