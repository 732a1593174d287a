/** Some CLIs wrap their output at a fixed width. A shorter line ended because its author ended it. */
const MIN_WRAPPED_CHARS = 60;
const SENTENCE_END = /[.!?。！？|][*_`"”')）]*\s*$/;
/** Models often leave out a line's full stop, so that alone does not show that the sentence goes on. */
const MID_SENTENCE_START = /^[\s\p{Ll}]/u;
const COMMA_END = /[,，、]\s*$/;
/** A list item, a heading, a quotation, a table, a fence, a rule, or a line with a label or an id of its own. */
const OWN_START =
  /^\s*(?:[-*+•] |\d+[.)] |[#>|]|```|[-*_]{3}|\W{0,4}(?:P\d+|FLAW)\b|[^\s:：]{1,20}(?: \S{1,12})?[:：])/;
/** Bounds the work on a reply that is one endless sentence. */
const MAX_CHARS = 1200;

/** Where the line from `start` to `end` really ends, if its sentence runs on in the lines below. */
export function findWrappedEnd(text: string, start: number, end: number): number {
  let line = text.slice(start, end);
  let wrappedEnd = end;
  while (wrappedEnd - start < MAX_CHARS && line.length >= MIN_WRAPPED_CHARS && !SENTENCE_END.test(line)) {
    const [whole, next = ""] = /^\r?\n([^\r\n]+)/.exec(text.slice(wrappedEnd, wrappedEnd + MAX_CHARS)) ?? [];
    if (!whole || !next.trim() || OWN_START.test(next)) break;
    if (!MID_SENTENCE_START.test(next) && !COMMA_END.test(line)) break;
    wrappedEnd += whole.length;
    line = next;
  }
  return wrappedEnd;
}
