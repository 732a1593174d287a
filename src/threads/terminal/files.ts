// Conversations that Claude Code and Codex hold, and that are none of our threads.
import { statSync } from "node:fs";
import { listAgentSessions } from "../../agent/conversations.js";
import type { Host } from "../../base/host.js";
import type { LiveSession, TranscriptFile, TranscriptFormat } from "../../seats/session/transcript.js";
import { claudeTranscripts } from "../../seats/vendors/claude/session-transcript.js";
import { codexTranscripts } from "../../seats/vendors/codex/session-transcript.js";
import { listHeldSessions, readThreads } from "../state/journal.js";

const FORMATS: Record<string, TranscriptFormat> = { claude: claudeTranscripts, codex: codexTranscripts };

export interface SessionFile extends TranscriptFile {
  backend: string;
  format: TranscriptFormat;
  bytes: number;
  modifiedAt: number;
  live: LiveSession | undefined;
}

/** The most recently written first. No transcript is opened. */
export function listSessionFiles(host: Host, wantedBackend?: string): SessionFile[] {
  const ours = listHeldSessions(readThreads(host));
  return Object.entries(FORMATS)
    .filter(([backend]) => (wantedBackend ?? backend) === backend)
    .flatMap(([backend, format]) => {
      const live = format.listLive?.(host);
      return format.listFiles(host).flatMap((file) => {
        const stats = ours.has(file.id) ? undefined : statSync(file.path, { throwIfNoEntry: false });
        if (!stats?.isFile()) return [];
        return { ...file, backend, format, bytes: stats.size, modifiedAt: stats.mtimeMs, live: live?.get(file.id) };
      });
    })
    .sort((a, b) => b.modifiedAt - a.modifiedAt);
}

/** Leaves out the conversations that SuperBrain began: those of agents, and of threads that are gone. */
export function dropOwnSessions(files: SessionFile[], host: Host): SessionFile[] {
  if (files.length === 0) return files;
  const own = new Set([...readThreads(host).sessions, ...listAgentSessions(host)]);
  return files.filter(({ id }) => !own.has(id));
}
