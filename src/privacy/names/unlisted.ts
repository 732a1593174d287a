/** Names that no list holds, known by where they stand when an author says what it is. */
import { anyOf, anyRule, followedBy, lazyRegExp, precededBy, words } from "../patterns.js";
import { type Span, spansOf } from "../spans.js";
import { mapPlaces } from "./mentions.js";
import type { Roster } from "./roster.js";
import { precedesMade } from "./self-description.js";
import { AI_NOUN, CLOSING, I_AM, MADE, OPENING } from "./vocabulary.js";

const NAME =
  /\b(?!(?:AI|IA|KI|LLM|I)\b)[A-Z][\w-]{1,24}(?:\.\w{1,4})?(?: (?!I\b)[A-Z\d][\w-]{0,24}(?:\.\d{1,2})?){0,3}/g;
const MY_NAME_IS = "my name is|je m['’]appelle|ich heiße|me llamo|меня зовут|我的名字[是叫]|私の名前は|제 이름은";
const SELF = anyOf(MY_NAME_IS, I_AM, "私は|저는|我叫", String.raw`\bas(?= an? [^.\n]{1,80}, I\b)`);
const findSelves = lazyRegExp(SELF, "gi");

const NAME_AND_COPULA = String.raw`[인の、]? ?[「*]{0,2}[\w .-]{0,30}[」*]{0,2} ?(?:です|입니다)`;

/** "I am an assistant" and "I was trained by", but not "I was wrong about the model". */
const startsDescription = anyRule(
  precededBy(MY_NAME_IS),
  followedBy(
    /(?: ?[—–-])?(?: \*{0,2}[A-Z][^,.\n]{0,40},)? /,
    words("an?|your|une?|eine?|una|uma?|een|sebuah|một"),
    String.raw`(?: [^\s,.]{1,20}){0,3}? [^\s,.]{0,12}${AI_NOUN}`,
  ),
  followedBy(" ", MADE, " (?:by|par|por|pel[ao]|da) "),
  // Chinese, Japanese, Korean and Russian have no article, so the noun must end its clause.
  followedBy(
    "(?<=[是叫は는])|(?<=я) [—–-] ",
    String.raw`(?:[^.。\n]|\.\d|(?<=です|입니다)[.。]){0,100}?${AI_NOUN}ь?(?:[，。,]|${NAME_AND_COPULA})`,
  ),
);
/** Japanese and Korean go on without "I" in the next sentence. A second "I" starts something else. */
const DESCRIPTION = /^(?:(?!, (?:but |and |so )?I\b)[^.!?。！？\n]|\.(?=\w)|(?<=です|입니다)[.。])*/;
const MAX_DESCRIPTION_CHARS = 200;

const followsCue = anyRule(
  precededBy(SELF, "(?: ?[—–、-])?", OPENING),
  precededBy(words("called|named"), OPENING),
  precededBy(
    `(?:${MADE}[^\\s,.]{0,8}|${AI_NOUN}[^\\s,.]{0,2})`,
    " (?:by|from|par|von|por|pel[ao]|d[ae]|door|oleh|bởi|от|компанией)(?: the)?",
    OPENING,
  ),
);
const precedesCopula = followedBy(CLOSING, " ?(?:です|입니다)");

/** In scripts with no capitals, only the words around a name mark it. Each has the name as its one group. */
const UNMARKED_NAMES = [
  "由 ?([^，。\\n]{2,20}?) ?(?:公司|团队)?(?:自主)?(?:开发|研发|训练|打造|推出)的",
  "^ ?(?![一由在说想不你这认觉])([^，。\\n]{2,20}?)，是?(?:一[个款]|由)",
  "(?:^|[、。]|[,.] )[、 ]?([^、。,\\n]{2,30}?) ?(?:が|によって|により|에서|가|이) ?(?:開発|作|訓練|개발|만든|훈련)",
].map((source) => lazyRegExp(source, "dg"));

function findInDescription(text: string, start: number): Span[] {
  const description = DESCRIPTION.exec(text.slice(start, start + MAX_DESCRIPTION_CHARS))?.[0] ?? "";
  const locate = (span: Span): Span => ({ start: start + span.start, end: start + span.end });
  const marked = spansOf(description, NAME)
    .map(locate)
    .filter((name) => followsCue(text, name.start) || precedesMade(text, name.end) || precedesCopula(text, name.end));
  const unmarked = UNMARKED_NAMES.flatMap((slot) => [...description.matchAll(slot())]).flatMap(({ indices }) =>
    indices?.[1] ? [locate({ start: indices[1][0], end: indices[1][1] })] : [],
  );
  return [...marked, ...unmarked];
}

/** An answer has few names for its author, and the limit keeps the time linear. */
const MAX_REPEATED_NAMES = 8;

/** "I am Foo, an assistant trained by Bar Labs", and then each other Foo that is no term of the request. */
export function findUnlistedNames(text: string, roster: Roster): Span[] {
  const introduced = spansOf(text, findSelves())
    .filter(({ end }) => startsDescription(text, end))
    .flatMap(({ end }) => findInDescription(text, end));
  if (introduced.length === 0) return [];
  const read = ({ start, end }: Span): string => text.slice(start, end);
  const findPlace = mapPlaces(text);
  const isInProse = (name: Span): boolean => ["prose", "json"].includes(findPlace(name));
  const names = introduced.filter(isInProse);
  const repeatable = [...new Set(names.map(read))]
    .slice(0, MAX_REPEATED_NAMES)
    .filter((name) => !roster.isInRequest({ name }));
  return [...names, ...spansOf(text, NAME).filter((name) => repeatable.includes(read(name)) && isInProse(name))];
}
