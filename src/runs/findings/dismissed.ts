import type { Finding } from "./schema.js";

export function isDismissed({ user }: Pick<Finding, "user">): boolean {
  return user?.decision === "dismissed";
}
