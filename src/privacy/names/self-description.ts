import { anyOf, anyRule, containing, followedBy, lazyRegExp, precededBy, stems, words } from "../patterns.js";
import { findSpans, type Span, spanAt } from "../spans.js";
import { isPartOfLongerName, type Mention } from "./mentions.js";
import type { Roster } from "./roster.js";
import { AI_NOUN, AS, CLOSING, FIRST_PERSON, I_AM, I_AM_LAST, MADE, OPENING, ORIGIN } from "./vocabulary.js";

export const followsProductCue = precededBy(
  anyOf(
    words(
      "like|unlike|such as|includ(?:es|ing)|than|vs\\.?|over|not|or|instead of|via|us(?:e[sd]?|ing)|try|pick|choose",
    ),
    words("call(?:ing)?|ask|access|search|open|browse|covering|comme|wie|statt|usar|чем"),
    "调用|选择|选用|采用|接入|换成|改用|访问|[选比像如或]|不是|而非",
  ),
  "(?: the| your)?",
  OPENING,
);
const precedesProductNoun = followedBy(
  CLOSING,
  /(?:['’]s(?: [A-Z][a-z]{2,12})?| ?的|の)?[ -]?/,
  `${words("apis?|sdks?|keys?|clients?|accounts?|pricing|docs|endpoints?|library|integration|provider|users?|compatible")}|接口|价格`,
);
/** An opinion or a piece of work is in the first person too, but is not about the author. */
const OPINION = lazyRegExp(
  anyOf(
    String.raw`\bi(?:['’]d|['’]ll|['’]ve (?!been)| have (?!been|a name)\w+ed| (?:would|will|think|believe|recommend|suggest|prefer|see|need|found|find|added|updated|made|built|created|admire)\b)`,
    String.raw`\bi(?:['’]m| am| was) (?:not )?(?:(?!running|being)\w+ing|sorry|afraid|sure|convinced|worried|aware|a (?:big )?fan)\b`,
    String.raw`\bmy (?:view|opinion|advice|experience|guess|pick|choice|vote|change)|\blet me\b`,
    stems("je (?:vous )?(?:pense|conseille|recommande)|ich (?:bin der|denke|empfehle)|soy partidari"),
    "我(?:是|会|也|更)?(?:说|建议|推荐|认为|觉得|选|倾向)",
    "(?:私は|[저나]는)(?=[^.。\\n]{0,80}(?:と思|推奨|勧め|추천|생각))",
  ),
  "gi",
);
const hasFirstPerson = containing(FIRST_PERSON);
const hasOrigin = containing(anyOf(MADE, ORIGIN));
const saysWhatItIs = containing(
  anyOf(
    `(?:${I_AM}|(?:^\\W*|[,:\\"] ?|but )${AS}(?<!as(?! an? )))[^,;]{0,40}?${anyOf(AI_NOUN, MADE)}`,
    `(?:私は|私の名前|[저나]는).{0,80}(?:${AI_NOUN}|開発され)|(?:我的|私の)(?:底层|模型|モデル)|我.{0,2}使用的`,
    String.raw`\b(?:model|assistant|ai) (?:answering|writing this|you are talking)|(?:model|version) i am\b`,
    `${MADE} me\\b|\\bmy (?:creators?|makers?|developers)\\b`,
    `${words("меня|мене|mich|m['’]a|me ha|mi ha")} ${MADE}`,
    I_AM_LAST,
  ),
);
const followsMakerCue = anyRule(
  precededBy(
    words(
      "by|at|called|named|known as|based on|par|von|por|pel[ao]|da|door|av|af|przez|oleh|bởi|от|из|компани[яе]й?|την",
    ),
    "(?: the)?",
    OPENING,
  ),
  precededBy(anyOf(AI_NOUN, `${AS} an?|(?:am|['’]m) an?`), "(?: (?:from|of|de|van))?", OPENING),
  precededBy("由|[来來]自|基于|名为|توسط", OPENING),
);
/** Many languages put the maker before the verb: "Google-built", "Googleが開発した". */
export const precedesMade = followedBy(CLOSING, `(?:[ -]?| tarafından |[^ -~。，、][^。，、.,\\n]{0,20}?)${MADE}`);

const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|vs|Inc|Ltd|Co))[.!?][*_"”)]{0,3}\s|", ?"|[\n。！？।؟]|$/g;

interface Sentence extends Span {
  /** It says what the author is: "I am a language model…". */
  isDescription: boolean;
  /** It speaks of the author and of making or training: "My guidelines come from…". */
  tellsOrigin: boolean;
}

/** Each sentence that holds a name is read once, however many it holds, which keeps the time linear. */
function readSentences(text: string, mentions: readonly Mention[]): Sentence[] {
  const sentences: Sentence[] = [];
  let start = 0;
  let next = 0;
  for (const { end } of findSpans(text, SENTENCE_END)) {
    if ((mentions[next]?.start ?? end) < end) {
      const sentence = text.slice(start, end).replace(OPINION(), "");
      const tellsOrigin = hasFirstPerson(sentence) && hasOrigin(sentence);
      sentences.push({ start, end, isDescription: saysWhatItIs(sentence), tellsOrigin });
    }
    while ((mentions[next]?.start ?? end) < end) next++;
    start = end;
  }
  return sentences;
}

/** The names in "I am a language model trained by Google", but not in "As an AI, I cannot open Google Drive". */
export function findInSelfDescriptions(
  text: string,
  mentions: readonly Mention[],
  introductions: readonly Mention[],
  roster: Roster,
): Mention[] {
  const sentences = readSentences(text, mentions);
  const introducedVendors = new Map(introductions.map(({ start, known }) => [spanAt(sentences, start), known?.vendor]));
  return mentions.filter((mention) => {
    const { start, end, known } = mention;
    const sentence = spanAt(sentences, start);
    if (!known || !sentence) return false;
    const { isDescription, tellsOrigin } = sentence;
    const isIntroduced = introducedVendors.get(sentence) === known.vendor;
    if (!isIntroduced && (known.role === "version" || !(isDescription || tellsOrigin))) return false;
    if (followsProductCue(text, start) || precedesProductNoun(text, end)) return false;
    if (isPartOfLongerName(text, mention)) return false;

    if (isIntroduced) return true;
    const isAuthors = roster.isAuthors(mention);
    const namesMaker = followsMakerCue(text, start) || precedesMade(text, end);
    if (roster.isInRequest(mention)) return namesMaker && isDescription;
    if (known.role === "company") return isAuthors || (namesMaker && isDescription);
    return isDescription || isAuthors || known.role === "lab";
  });
}
