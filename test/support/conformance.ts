import { describe, expect, test } from "vitest";
import { isTerminal } from "../../src/seats/terminal-event.js";

export async function eventsOf(conversation, prompt, signal = new AbortController().signal) {
  const events = [];
  for await (const event of conversation.turn(prompt, signal)) events.push(event);
  return events;
}

function endingOf(events) {
  expect(events.filter(isTerminal)).toHaveLength(1);
  expect(isTerminal(events.at(-1))).toBe(true);
  return events.at(-1);
}

/**
 * What every Backend must do. `setUp(farEnd)` builds one whose far end does as told: `{ answer }` (which may be
 * empty), `{ rejectKey: true }` or `{ hang: true }`. It resolves with `{ backend, prompts, busy }`: `prompts()` lists
 * the user texts that reached the far end, and `busy()` says whether any work is still going on there.
 */
export function describeBackend(name, setUp) {
  async function withConversation(farEnd, use) {
    const subject = await setUp(farEnd);
    const conversation = subject.backend.open();
    try {
      await use(conversation, subject);
    } finally {
      await conversation.close();
    }
    await expect.poll(subject.busy).toBe(false);
  }

  describe(`${name} as a Backend`, () => {
    test("delivers the prompt and the answer whole", async () => {
      const prompt = `Please read this. 先读这个\u2028"quoted" \\ ${"long ".repeat(4000)}end`;
      const answer = `第一行\n\n  indented\u2028${"word ".repeat(4000)}end`;
      await withConversation({ answer }, async (conversation, { prompts }) => {
        expect(endingOf(await eventsOf(conversation, prompt))).toMatchObject({ type: "completed", text: answer });
        expect(prompts().filter((sent) => sent.includes(prompt))).toHaveLength(1);
      });
    });

    test("takes a second turn", async () => {
      await withConversation({ answer: "Yes." }, async (conversation, { prompts }) => {
        await eventsOf(conversation, "First question");
        expect(endingOf(await eventsOf(conversation, "Second question")).type).toBe("completed");
        expect(prompts().at(-1)).toContain("Second question");
      });
    });

    test("calls an empty answer a failure", async () => {
      await withConversation({ answer: "" }, async (conversation) => {
        expect(endingOf(await eventsOf(conversation, "Question")).error.code).toBe("empty_answer");
      });
    });

    test("reports a rejected key as data, with a hint", async () => {
      await withConversation({ rejectKey: true }, async (conversation) => {
        const { error } = endingOf(await eventsOf(conversation, "Question"));
        expect(error).toEqual({
          code: "not_logged_in",
          message: expect.stringMatching(/\w/),
          hint: expect.stringMatching(/\w/),
        });
      });
    });

    test("stops a turn when its signal aborts", async () => {
      await withConversation({ hang: true }, async (conversation, { prompts }) => {
        const stopper = new AbortController();
        const events = eventsOf(conversation, "Question", stopper.signal);
        await expect.poll(prompts).toHaveLength(1);
        stopper.abort();
        expect(endingOf(await events).error.code).toBe("cancelled");
      });
    });

    test("ends a running turn when closed", async () => {
      await withConversation({ hang: true }, async (conversation, { prompts }) => {
        const events = eventsOf(conversation, "Question");
        await expect.poll(prompts).toHaveLength(1);
        await conversation.close();
        expect(endingOf(await events).error.code).toBe("cancelled");
      });
    });

    test("sends nothing for a turn that was aborted already, or for warming up", async () => {
      await withConversation({ answer: "Yes." }, async (conversation, { prompts }) => {
        conversation.warm?.();
        expect(endingOf(await eventsOf(conversation, "Question", AbortSignal.abort())).error.code).toBe("cancelled");
        await conversation.close();
        expect(prompts()).toEqual([]);
      });
    });
  });
}
