import { GATHER_MS, MaskedStream } from "../privacy/masked-stream.js";
import type { Masker } from "../privacy/secrets.js";
import type { ProgressEvent } from "../seats/events.js";

/** For each command. Its `command` event has the rest, so a flood is not stored twice. */
const MAX_STREAMED_CHARS = 200_000;

interface RunningCommand {
  stream: MaskedStream;
  room: number;
  hasBegun?: boolean;
}

/** Passes an agent's events on, with the output of its running commands gathered into whole, masked lines. */
export class CommandOutputMasker {
  private readonly running = new Map<string, RunningCommand>();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly mask: Masker,
    private readonly emit: (event: ProgressEvent) => void,
  ) {}

  accept(event: ProgressEvent): void {
    if (event.type !== "command_output") {
      if (event.type === "command") this.running.delete(event.call_id);
      this.emit(event);
      return;
    }
    const command = this.running.get(event.call_id) ?? {
      stream: new MaskedStream(this.mask),
      room: MAX_STREAMED_CHARS,
    };
    this.running.set(event.call_id, command);
    if (command.room <= 0) return;
    command.stream.append(event.output.slice(0, command.room));
    command.room -= event.output.length;
    this.timer ??= setTimeout(() => this.flush(), GATHER_MS);
  }

  /** A line that has no end yet stays behind, since half a secret would not be recognised. */
  flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    for (const [call_id, command] of this.running) {
      const lines = command.stream.takeDecided();
      // A CLI may miss the start of the output, so the first word may be a secret whose name was never seen.
      const output = command.hasBegun ? lines : lines.replace(/\S+/, "…");
      command.hasBegun ||= lines.trim() !== "";
      if (output) this.emit({ type: "command_output", call_id, output });
    }
  }
}
