import { anyOf, anyRule, followedBy, precededBy, words } from "../patterns.js";
import type { Span } from "../spans.js";
import type { Mention } from "./mentions.js";
import type { Roster } from "./roster.js";
import { findInSelfDescriptions, followsProductCue } from "./self-description.js";
import {
  AS,
  CLAUSE_START,
  CLOSING,
  FIRST_PERSON,
  I_AM,
  I_AM_LAST,
  MY_NAME,
  OPENING,
  SENTENCE_START,
} from "./vocabulary.js";

/** The names by which an answer identifies its author, whichever vendor's they are. */
export function findSelfReferences(text: string, mentions: readonly Mention[], roster: Roster): Mention[] {
  // Another seat's custom name is that seat's.
  const candidates = mentions.filter((each) => each.place !== "code" && (each.known || roster.isAuthors(each)));
  const claimed = candidates.filter(
    (mention) =>
      (!mention.isEverydayWord || standsAlone(text, mention)) &&
      (isIntroduction(text, mention) || isSignature(text, mention)),
  );
  const inSentences = candidates.filter(({ place, isEverydayWord }) => place !== "comment" && !isEverydayWord);
  return [
    ...claimed,
    ...inSentences.filter((mention) => isPresentedAsAuthor(text, mention, roster)),
    ...findAuthorFields(text, candidates, roster),
    ...findInSelfDescriptions(text, inSentences, claimed, roster),
  ];
}

const FILLER = anyOf(
  "actually|really|just|still|simply|indeed|currently|in fact|called|named|known as|the|your|latest|o|el|le|adalah|это",
  "(?:an? )?(?:version|instance) of|(?:based|built|running) on|running as|powered by",
);
const followsIAm = precededBy(anyOf(I_AM, MY_NAME), "(?: ?[—–:：、,-])?", `(?: ${FILLER}){0,4}`, OPENING);
const followsPronoun = precededBy(
  `${words("i|me|moi|ich|yo|я")} ?[(（,，]|我 ?[(（]|私は、?|저는(?: \\w{2,12}의)?|こんにちは、`,
  OPENING,
);
const followsAs = precededBy(AS, OPENING);
const precedesPronoun = followedBy(
  CLOSING,
  String.raw`(?: ?\([^)\n]{1,40}\)|, [^,.\n]{1,60}(?=, I\b))?[,，]? ?`,
  FIRST_PERSON,
);
const endsPhrase = followedBy(
  CLOSING,
  "[ 呀啦哦]?(?:[.,:;!?)(（），。：；！、—–]|$|です|입니다)| (?:and|from|by|but|here)\\b",
);
const precedesIAm = anyRule(
  followedBy(CLOSING, " ?", I_AM_LAST),
  followedBy(CLOSING, ",? ?(?:here|speaking|reporting|at your service)(?: ?[.,:;!—–-]| with | again| for duty|$)"),
);
const namesSomeoneElse = followedBy(/(?: [A-Z][a-zà-ÿ]{2,20})?(?:['’]s)?(?: \w+)? (?:user|fan|customer)\b|-[a-z]+ed\b/);

const startsClause = precededBy(CLAUSE_START, OPENING);

/** "alpha here" and "I am alpha.", but not "too deep here" or "Divided by two." */
function standsAlone(text: string, { start, end, known }: Mention): boolean {
  return endsPhrase(text, end) && (known !== undefined || startsClause(text, start) || followsIAm(text, start));
}

/** "I am Kimi", "You are talking to Claude", "As Gemini, I…", "Codex here". */
function isIntroduction(text: string, { start, end }: Span): boolean {
  if (followsIAm(text, start)) return !namesSomeoneElse(text, end);
  if (followsPronoun(text, start) && endsPhrase(text, end)) return true;
  if (followsAs(text, start) && precedesPronoun(text, end)) return true;
  return precedesIAm(text, end) && !followsProductCue(text, start);
}

const AUTHOR = "(?:author|reviewer|respondent|signature|signed|作者|署名|回答者|评审人?|автор|auteur|autor)";
const followsCredit = anyRule(
  precededBy(
    String.raw`(?:^|[(\[#*_—–]|//|<!--|🤖)[ \t]{0,4}|this (?=answer|response|reply|review|analysis)`,
    "(?:(?:code|answer|response|reply|review|analysis) (?:was |is )?)?",
    String.raw`(?:(?:co-)?[a-z]{3,12}ed(?:-off)?|written|done|comes)[ -](?:by|with|from):?\*{0,2}`,
    OPENING,
  ),
  precededBy(String.raw`^[ \t#*/_>|-]{0,12}`, AUTHOR, String.raw`\*{0,2} ?[:：|]`, OPENING),
  precededBy("@author|[本此上](?:回答|答案|回复|分析|内容)(?:由|来自)", OPENING),
);
const followsSignOff = anyRule(
  precededBy(String.raw`(?:^|[.!?。！？] ?)[ \t*_]{0,8}(?:[—–―~]{1,2}|--)|(?:\n\r?\n|[.!?] )-`, OPENING),
  precededBy(
    words("regards|sincerely|cheers|best|thanks|yours|wishes|warmly|cordialement|saludos"),
    String.raw`,\s{1,6}`,
  ),
);
const endsSignature = followedBy(CLOSING, String.raw`(?:[^\w\n]{0,8}|,? ?[(（,，<][^\n]{1,60})$(?!\r?\n[-—–] )`);
const isJsonAuthor = precededBy(`"(?:${AUTHOR}|(?:reviewed|answered|written)_?by)(?:_?(?:name|model))?": ?"`);

/** A signature, a trailer or a credit line. These count in a comment too. */
function isSignature(text: string, { start, end, known }: Mention): boolean {
  if (known?.role === "company" || known?.role === "version") return false;
  return followsCredit(text, start) || (followsSignOff(text, start) && endsSignature(text, end));
}

const followsThisIs = precededBy(SENTENCE_START, "this is", OPENING);
/** Japanese and Korean leave "I" out, so the sentence must have no other topic. */
const precedesCopula = followedBy("(?<![は는은][^。.\\n]{1,40})", CLOSING, "です|입니다");

/** "This is Claude." It may as well point at a product, so it counts only for the author's own model. */
function isPresentedAsAuthor(text: string, mention: Mention, roster: Roster): boolean {
  const { start, end, known } = mention;
  if (!roster.isAuthors(mention) || (known && known.role !== "model")) return false;
  return (
    isJsonAuthor(text, start) || precedesCopula(text, end) || (followsThisIs(text, start) && endsPhrase(text, end))
  );
}

const followsField = precededBy(
  String.raw`^[ \t>|*_•\d.-]{0,12}(?:[a-z]{1,12} ){0,2}`,
  anyOf(
    "name|model|version|id|identity|family|architecture|developer|creator|maker|company|organi[sz]ation|provider|vendor|by",
    "[\\u4e00-\\u9fff]{0,4}(?:名称|名字|模型|版本|型号|身份|开发者|开发商|公司|团队|机构)|名前|モデル|開発元|이름|모델|개발사",
  ),
  "[*_ ]{0,4}[:：|]",
  OPENING,
);

/** "Name: Kimi", "Developer: Moonshot AI". Fields that name several vendors are a survey of products. */
function findAuthorFields(text: string, mentions: readonly Mention[], roster: Roster): Mention[] {
  const fields = mentions.filter((mention) => mention.place === "prose" && followsField(text, mention.start));
  if (new Set(fields.map(({ known }) => known?.vendor)).size > 1) return [];
  const unasked = fields.filter((mention) => !roster.isInRequest(mention));
  return unasked.length > 1 ? unasked : unasked.filter((mention) => roster.isAuthors(mention));
}
