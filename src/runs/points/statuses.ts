/** In the order in which points are listed. */
export const POINT_STATUSES = ["agreed", "contested", "open", "rejected"] as const;
export type PointStatus = (typeof POINT_STATUSES)[number];
