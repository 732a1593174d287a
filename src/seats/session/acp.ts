import { setImmediate as nextTask } from "node:timers/promises";
import * as acp from "@agentclientprotocol/sdk";
import * as z from "zod";
import { listed } from "../../base/text.js";
import { VERSION } from "../../base/version.js";
import type { Failed, TerminalEvent } from "../events.js";
import type { TurnImage } from "../images.js";
import { lenient } from "../parsing/content.js";
import { failureFrom } from "../parsing/failure.js";
import { failed } from "../seat-error.js";
import { permissionResponse, readPermissionRequest } from "./acp-requests.js";
import { AcpTurn } from "./acp-turn.js";
import { isAccepted, type Link, type Session, SessionError, type SessionOptions } from "./driver.js";

const LOGIN_REQUIRED = -32000;

const messageSchema = z.custom<acp.AnyMessage>(
  (value) => z.object({ jsonrpc: z.literal("2.0") }).safeParse(value).success,
);
const choiceSchema = z.object({ value: z.string(), name: z.string() });
const selectorSchema = z.object({
  id: z.string(),
  category: z.literal("model"),
  currentValue: z.string(),
  options: z.array(z.union([choiceSchema, z.object({ options: z.array(choiceSchema) })])),
});
/** Agents name their model in a config option, or in an older field. */
const openedSchema = z
  .object({
    configOptions: lenient(z.array(lenient(selectorSchema))),
    models: lenient(z.object({ currentModelId: z.string() })),
  })
  .catch({});
const spentSchema = z.object({ usage: z.object({ inputTokens: z.number(), outputTokens: z.number() }) });

function streamOver(link: Link): acp.Stream {
  return {
    writable: new WritableStream({ write: (message) => link.send(message) }),
    readable: new ReadableStream({
      start: (controller) =>
        link.listen((value) => {
          const message = messageSchema.safeParse(value).data;
          if (message && controller.desiredSize !== null) controller.enqueue(message);
        }),
    }),
  };
}

/** "Internal error" is often all that the message says; the reason is in the data. */
function toFailure({ code, message, data }: acp.RequestError): Failed {
  const reason = data ? `${message}: ${JSON.stringify(data)}` : message;
  return failureFrom(reason, "provider_error", code === LOGIN_REQUIRED ? "not_logged_in" : undefined);
}

/** Hooks for an agent that departs from the protocol. */
export interface AcpQuirks {
  /** Makes the agent's writes for it, and so can ask first. */
  writeGate?: WriteGate | undefined;
  /** Finds a failure that the agent reported as a normal end of its turn. */
  findHiddenFailure?(sessionId: string, since: number): Promise<Failed | undefined>;
}

export interface WriteGate {
  noteAccepted(request: acp.RequestPermissionRequest): void;
  forgetAccepted(): void;
  write(request: acp.WriteTextFileRequest): Promise<void>;
}

class AcpSession implements Session {
  id = "";
  model: string | undefined;
  private readonly agent: acp.ClientContext;
  private readonly gate: WriteGate | undefined;
  /** Unset between prompts, so that the history which a loaded session replays is not taken for an answer. */
  private turn: AcpTurn | undefined;

  constructor(
    link: Link,
    private readonly options: SessionOptions,
    private readonly quirks: AcpQuirks,
  ) {
    const { listener } = options;
    this.gate = quirks.writeGate;
    this.agent = acp
      .client({ name: "superbrain" })
      .onNotification("session/update", ({ params }) => {
        if (params.sessionId !== this.id) return;
        for (const event of this.turn?.accept(params.update) ?? []) listener.emit(event);
      })
      .onRequest("session/request_permission", async ({ params, signal }) => {
        await nextTask();
        const request = readPermissionRequest(params, this.turn?.inputs.get(params.toolCall.toolCallId));
        const reply = await listener.ask(request, signal);
        if (isAccepted(reply)) this.gate?.noteAccepted(params);
        return permissionResponse(params, reply);
      })
      .onRequest("fs/write_text_file", async ({ params }) => {
        if (!this.gate) throw acp.RequestError.methodNotFound("fs/write_text_file");
        await this.gate.write(params);
        return {};
      })
      .connect(streamOver(link)).agent;
  }

  async open(): Promise<Session> {
    const { traits, settings, seated } = this.options;
    const { agentCapabilities } = await this.agent.request("initialize", {
      protocolVersion: acp.PROTOCOL_VERSION,
      clientCapabilities: { fs: { readTextFile: false, writeTextFile: this.gate !== undefined } },
      clientInfo: { name: "superbrain", version: VERSION },
    });
    await this.chooseModel(openedSchema.parse(await this.attach(agentCapabilities)));
    // Always set, since the user's own default may be a mode that never asks.
    const modeId = traits.modes?.[seated ? "seat" : settings.plan ? "plan" : settings.sandbox];
    if (modeId) await this.agent.request("session/set_mode", { sessionId: this.id, modeId });
    await nextTask();
    return this;
  }

  async exchange(text: string, images: readonly TurnImage[] = []): Promise<TerminalEvent> {
    const turn = new AcpTurn();
    this.turn = turn;
    const startedAt = Date.now();
    const prompt: acp.ContentBlock[] = images.map(({ media_type, data }) => ({
      type: "image",
      mimeType: media_type,
      data,
    }));
    prompt.push({ type: "text", text });
    try {
      const response = await this.agent.request("session/prompt", {
        sessionId: this.id,
        prompt,
      });
      // The SDK runs handlers asynchronously, so the response can overtake the last updates.
      await nextTask();
      const looksWhole = response.stopReason === "end_turn";
      const hidden = looksWhole ? await this.quirks.findHiddenFailure?.(this.id, startedAt) : undefined;
      const spent = spentSchema.safeParse(response).data?.usage;
      return {
        ...(hidden ?? turn.ending(response)),
        usage: spent && { input_tokens: spent.inputTokens, output_tokens: spent.outputTokens },
      };
    } catch (error) {
      if (error instanceof acp.RequestError) return toFailure(error);
      throw error;
    } finally {
      this.turn = undefined;
      this.gate?.forgetAccepted();
    }
  }

  interrupt(): void {
    if (this.turn) this.agent.notify("session/cancel", { sessionId: this.id }).catch(() => {});
  }

  private async attach(can: acp.AgentCapabilities | undefined): Promise<unknown> {
    const { host, resume } = this.options;
    const place: acp.NewSessionRequest = { cwd: host.cwd, mcpServers: [] };
    if (resume === undefined) {
      const created = await this.agent.request("session/new", place);
      this.id = created.sessionId;
      return created;
    }
    this.id = resume;
    try {
      if (can?.sessionCapabilities?.resume)
        return await this.agent.request("session/resume", { ...place, sessionId: resume });
    } catch (error) {
      // Qwen Code declares this method without having it.
      if (!can?.loadSession) throw error;
    }
    if (can?.loadSession) return this.agent.request("session/load", { ...place, sessionId: resume });
    throw new SessionError(
      failed(
        "provider_error",
        "This agent cannot resume a conversation once its process has ended.",
        "Start a new thread.",
      ),
    );
  }

  private async chooseModel({ configOptions, models }: z.infer<typeof openedSchema>): Promise<void> {
    const { settings, traits } = this.options;
    const selector = configOptions?.find(Boolean);
    const choices = selector?.options.flatMap((entry) => ("options" in entry ? entry.options : [entry])) ?? [];
    const current = choices.find(({ value }) => value === selector?.currentValue);
    this.model = settings.model ?? current?.name ?? models?.currentModelId;
    if (!traits.selectsModel || settings.model === undefined) return;

    const wanted = choices.find(({ value, name }) => [value, name].includes(settings.model ?? ""));
    if (!selector || !wanted) {
      const offered = listed(
        choices.slice(0, 12).map(({ value }) => value),
        "or",
      );
      const hint = offered ? `Choose ${offered}.` : "Leave the model out.";
      throw new SessionError(failed("provider_error", `This agent does not offer the model ${settings.model}.`, hint));
    }
    await this.agent.request("session/set_config_option", {
      sessionId: this.id,
      configId: selector.id,
      value: wanted.value,
    });
  }
}

/** Any agent that speaks the Agent Client Protocol. */
export async function openAcp(link: Link, options: SessionOptions, quirks: AcpQuirks = {}): Promise<Session> {
  try {
    return await new AcpSession(link, options, quirks).open();
  } catch (error) {
    throw error instanceof acp.RequestError ? new SessionError(toFailure(error)) : error;
  }
}
