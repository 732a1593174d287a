import { OPEN_ROLES } from "./open-script.js";
import { REVIEW_ROLES } from "./review-script.js";
import type { DemoRole } from "./role.js";
import { VOTE_ROLES } from "./vote-script.js";

export const SCRIPTS = { vote: VOTE_ROLES, open: OPEN_ROLES, review: REVIEW_ROLES } satisfies Record<
  string,
  DemoRole[]
>;
export type DemoName = keyof typeof SCRIPTS;
