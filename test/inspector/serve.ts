import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";

/** Starts `superbrain ui` in a sandbox, and resolves once it listens. */
export async function serve(box, args = [], options = {}) {
  const server = box.run(["ui", "--json", ...args], options);
  for await (const line of createInterface(server.stdout)) return { ...JSON.parse(line), server };
  throw new Error(`superbrain ui printed nothing: ${(await server).stderr}`);
}

/** Collects a stream's server-sent events into the array that it resolves with. */
export async function listen(url, headers = {}) {
  const stopper = new AbortController();
  onTestFinished(() => stopper.abort());
  const response = await fetch(url, { headers, signal: stopper.signal });
  const events = [];
  const collect = async () => {
    let rest = "";
    for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
      const blocks = (rest + chunk).split("\n\n");
      rest = blocks.pop();
      for (const block of blocks) {
        const { event, id, data } = Object.fromEntries(block.split("\n").map((line) => line.split(/: (.*)/s)));
        events.push({ event, id, ...JSON.parse(data) });
      }
    }
  };
  // The stream breaks off when the test ends.
  collect().catch(() => {});
  return events;
}

export const CHOICES = ["--choice", "SQLite", "--choice", "Postgres"];

/** A fake seat's script: its choice in round 1, and in round 2. */
export function voting(first, second = first, more = {}) {
  const stance = (answer) => `POSITION: Use ${answer}.\nANSWER: ${answer}\nCONFIDENCE: high`;
  const changed = first === second ? "no" : "yes, because Peer A showed that one writer is enough.";
  return {
    ...more,
    rounds: [
      { text: `The store takes many writes at once.\n\n${stance(first)}`, ...more.rounds?.[0] },
      {
        text: `The store takes few writes at once, as Peer A says.\n\n${stance(second)}\nCHANGED: ${changed}\nRANKING: Peer A > Peer B`,
        ...more.rounds?.[1],
      },
    ],
  };
}
