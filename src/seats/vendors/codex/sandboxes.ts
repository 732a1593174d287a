/** Codex's `sandbox_mode` for each kind of access. */
export const SANDBOXES = { none: "read-only", read: "read-only", write: "workspace-write", full: "danger-full-access" };
