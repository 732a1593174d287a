/** In the order in which findings are listed. */
export const FINDING_STATUSES = ["confirmed", "disputed", "unchecked", "minor", "rejected"] as const;
export type FindingStatus = (typeof FINDING_STATUSES)[number];

/** Strongest first. */
export const FINDING_VERDICTS = ["confirm", "minor", "reject", "unsure"] as const;
