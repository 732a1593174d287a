/** Names that no list holds, known by where they stand when an author says what it is. */
import { anyOf, anyRule, containing, extender, followedBy, lazyRegExp, precededBy, words } from "../patterns.js";
import { findSpans, type Span } from "../spans.js";
import { mapPlaces } from "./mentions.js";
import type { Roster } from "./roster.js";
import { precedesMade } from "./self-description.js";
import { AI_NOUN, I_AM, MADE, OPENING } from "./vocabulary.js";

const NAME =
  /(?<![\wа-я])(?!(?:AI|IA|KI|LLM|I|ИИ)(?![\wа-я]))[A-ZА-Я][\wа-я-]{1,24}(?:\.\w{1,4})?(?: (?!I\b)[A-ZА-Я\d][\wа-я-]{0,24}(?:\.\d{1,2})?){0,3}/g;
const MY_NAME_IS = "my name is|je m['’]appelle|ich heiße|me llamo|меня зовут|我的名字[是叫]|私の名前は|제 이름은";
const SELF = anyOf(MY_NAME_IS, I_AM, "私は|[저나]는|我叫", String.raw`\bas(?= an? [^.\n]{1,80}, I\b)`);
const findSelves = lazyRegExp(SELF, "gi");
const followsMyNameIs = precededBy(MY_NAME_IS);

/** "I am an assistant" and "I was trained by", but not "I was wrong about the model". */
const startsDescription = anyRule(
  followsMyNameIs,
  followedBy(
    /(?: ?[—–-])?(?: \*{0,2}[A-ZА-Я][^,.\n]{0,40},)? /,
    // Russian has no article.
    `${words("an?|your|une?|eine?|una|uma?|een|sebuah|một")} |(?<=я [—–-].{1,44})`,
    String.raw`(?:[^\s,.]{1,20} ){0,3}?[^\s,.]{0,12}${AI_NOUN}`,
  ),
  followedBy(" ", MADE, " (?:by|par|por|pel[ao]|da) "),
);
/** A second "I" starts something else. */
const DESCRIPTION = /^(?:(?!, (?:but |and |so )?I\b)[^.!?。！？\n]|\.(?=\w))*/;
const MAX_DESCRIPTION_CHARS = 200;

const followsCue = anyRule(
  precededBy(SELF, "(?: ?[—–-])?", OPENING),
  precededBy(words("called|named"), OPENING),
  precededBy(
    `(?:${MADE}[^\\s,.]{0,8}|${AI_NOUN}[^\\s,.]{0,2})`,
    " (?:by|from|par|von|por|pel[ao]|d[ae]|door|oleh|bởi|от|[а-я]{3,20}(?:ей|ой|ми))(?: the)?",
    OPENING,
  ),
);

function findCapitalised(text: string, start: number): Span[] {
  if (!startsDescription(text, start)) return [];
  const description = DESCRIPTION.exec(text.slice(start, start + MAX_DESCRIPTION_CHARS))?.[0] ?? "";
  return findSpans(description, NAME)
    .map((name) => ({ start: start + name.start, end: start + name.end }))
    .filter((name) => followsCue(text, name.start) || precedesMade(text, name.end));
}

const followsEastAsianSelf = precededBy("[是叫は는은]");
const skipGap = extender("[ 、]?");
/** Up to the word for an AI that ends the clause, and the name after that word. The subject may be a sentence back. */
const skipPredicate = extender(
  String.raw`(?:[^.。\n]|\.\d|(?<=です|입니다)[.。]|。(?=一[个款])){0,100}?` +
    "(?:(?:语言|大|模态|智能)模型|助手|言語モデル|アシスタント|언어 ?모델|어시스턴트|AI ?(?:模型|モデル|모델)?)" +
    String.raw`(?:(?=[，。])|(?:[인の、 「][^.。\n]{1,30}?)?(?= ?(?:です|입니다)))`,
);
const skipName = extender(String.raw`[^.。，、！\n]{2,24}?(?=[.。，！]|です|입니다|と[申い言]|이?라고|이?[에예]요)`);
const hasMade = containing(MADE);

/** Chinese, Japanese and Korean have no capitals to mark a name, so all of "an assistant made by X" goes. */
function findEastAsian(text: string, position: number): Span[] {
  if (!followsEastAsianSelf(text, position)) return [];
  const start = skipGap(text, position);
  const end = skipPredicate(text, start);
  if (hasMade(text.slice(start, end))) return [{ start, end }];
  const nameEnd = followsMyNameIs(text, position) ? skipName(text, start) : start;
  return nameEnd > start ? [{ start, end: nameEnd }] : [];
}

/** An answer has few names for its author, and the limit keeps the time linear. */
const MAX_REPEATED_NAMES = 8;

/** "I am Foo, an assistant trained by Bar Labs", and then each other Foo that is no term of the request. */
export function findUnlistedNames(text: string, roster: Roster): Span[] {
  const introduced = findSpans(text, findSelves()).flatMap(({ end }) => [
    ...findCapitalised(text, end),
    ...findEastAsian(text, end),
  ]);
  if (introduced.length === 0) return [];
  const read = ({ start, end }: Span): string => text.slice(start, end);
  const findPlace = mapPlaces(text);
  const isInProse = (name: Span): boolean => ["prose", "json"].includes(findPlace(name));
  const names = introduced.filter(isInProse);
  const repeatable = [...new Set(names.map(read))]
    .slice(0, MAX_REPEATED_NAMES)
    .filter((name) => !roster.isInRequest({ name }));
  return [...names, ...findSpans(text, NAME).filter((name) => repeatable.includes(read(name)) && isInProse(name))];
}
