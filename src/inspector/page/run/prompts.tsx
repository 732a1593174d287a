import type { VNode } from "preact";
import { counted } from "../../../base/text.js";
import { MarkedText } from "../marked-text.js";
import { CopyButton } from "../parts.js";
import { useSetting } from "../route.js";
import { nameCall, namePeers, pickColour, type Run } from "./run.js";
import { SeatName } from "./seat-name.js";

export function Prompts({ run: { audit, calls } }: { run: Run }): VNode {
  const [seq, setSeq] = useSetting("prompt", audit.id);
  const sent = calls.filter(({ prompt }) => prompt !== undefined);
  const chosen = sent.find((call) => String(call.seq) === seq) ?? sent[0];
  if (chosen?.prompt === undefined) return <p class="aside">No prompt was sent.</p>;
  return (
    <div class="prompts">
      <fieldset class="choice" aria-label="Prompt">
        {sent.map((call) => (
          <button type="button" aria-pressed={call === chosen} onClick={() => setSeq(String(call.seq))}>
            <SeatName audit={audit} seat={call.seat} /> {nameCall(audit, call)}
          </button>
        ))}
      </fieldset>
      <section class={`card ${pickColour(audit, chosen.seat)}`} aria-label="Prompt as sent">
        <header>
          <h3>
            To {chosen.seat.label}, {nameCall(audit, chosen)}
          </h3>
          <CopyButton text={chosen.prompt} />
          <p class="facts">
            <span>{counted(chosen.prompt.length, "character")}</span>
            <span>
              <mark class="secret">masked</mark> stands for a secret
            </span>
            {chosen.attempt.peers && (
              <span>
                <mark class="stand-in">label</mark> stands for a seat; the name beside it was not sent
              </span>
            )}
          </p>
        </header>
        <pre class="sent">
          <MarkedText text={chosen.prompt} peers={namePeers(audit, chosen.attempt)} />
        </pre>
      </section>
    </div>
  );
}
