/** Apart from the schemas, so that the command line can list them without loading zod. */
export const EFFORTS = ["low", "medium", "high", "xhigh", "max"] as const;
