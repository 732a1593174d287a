import type { ProgressEvent } from "../../seats/events.js";

type EventOf<Type extends ProgressEvent["type"]> = Extract<ProgressEvent, { type: Type }>;

export interface ToolStep {
  type: "tool";
  name: string;
  input?: unknown;
  /** What a command has written while it runs. */
  outputSoFar?: string;
  command?: EventOf<"command">;
  result?: EventOf<"tool_result">;
}

export type RequestStep = EventOf<"request"> & { outcome?: string };

export type CallStep = ToolStep | RequestStep | EventOf<"text" | "reasoning" | "file_change" | "steered" | "notice">;

/** What a seat did, in order: pieces of text are joined, and each tool call and request has its outcome. */
export function listSteps(events: readonly ProgressEvent[]): CallStep[] {
  const steps: CallStep[] = [];
  const tools = new Map<string, ToolStep>();
  const requests = new Map<string, RequestStep>();
  const begin = <Begun extends CallStep>(open: Map<string, Begun>, id: string, step: Begun): Begun => {
    steps.push(step);
    open.set(id, step);
    return step;
  };
  // Some backends report a command only once it has run.
  const findTool = (id: string, name: string): ToolStep => tools.get(id) ?? begin(tools, id, { type: "tool", name });

  for (const event of events) {
    const last = steps.at(-1);
    switch (event.type) {
      case "started":
        break;
      case "text":
      case "reasoning":
        if (last?.type === event.type) last.text += event.text;
        else steps.push({ ...event });
        break;
      case "tool_call":
        begin(tools, event.call_id, { type: "tool", name: event.name, input: event.input });
        break;
      case "command_output": {
        const step = findTool(event.call_id, "command");
        step.outputSoFar = (step.outputSoFar ?? "") + event.output;
        break;
      }
      case "command":
        findTool(event.call_id, "command").command = event;
        break;
      case "tool_result":
        findTool(event.call_id, "tool").result = event;
        break;
      case "request":
        begin(requests, event.request_id, { ...event });
        break;
      case "request_settled":
        Object.assign(requests.get(event.request_id) ?? {}, { outcome: event.outcome });
        break;
      default:
        steps.push(event);
    }
  }
  return steps;
}
