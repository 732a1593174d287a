import manifest from "../../package.json" with { type: "json" };

export const VERSION: string = manifest.version;

export const JOURNAL_VERSION = 2;
