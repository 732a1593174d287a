import { UsageError } from "./errors.js";

export type Environment = Readonly<Record<string, string | undefined>>;

/** The caller's surroundings. They are passed in, so that servers can act for a caller and tests need no mocks. */
export interface Host {
  readonly env: Environment;
  readonly cwd: string;
  readonly platform: NodeJS.Platform;
}

export function currentHost(): Host {
  try {
    return { env: process.env, cwd: process.cwd(), platform: process.platform };
  } catch {
    throw new UsageError("bad_usage", "The working folder no longer exists.", "Change to one that does.");
  }
}
