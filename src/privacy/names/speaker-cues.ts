/** The ways in which a text treats a name as one of the voices at the table. */
import { anyOf, anyRule, followedBy, precededBy, type Rule, words } from "../patterns.js";
import type { Span } from "../spans.js";
import { CLOSING, OPENING } from "./vocabulary.js";

/** "Codex and Kimi both…" */
const OTHERS = /(?:(?:,? and |, |[、和与與] ?)(?:Peer [A-Z]|[A-Z][\w.-]{1,24})){0,3}/;
const ADVERBS = String.raw`(?: (?:also|both|all|already|still|just|has|have|had|would|did|does|[a-z]{2,12}ly)\b){0,2} `;

/** A name followed by one of the verbs, by a possessive and one of the nouns, or by one of the phrases in East Asian text. */
function speech(verbs: string, nouns: string, phrases: string): Rule {
  return anyRule(
    followedBy(CLOSING, OTHERS, ADVERBS, verbs),
    followedBy(CLOSING, "['’]s? ", `(?:\\w{2,12} )?${nouns}`),
    followedBy(CLOSING, OTHERS, " ?(?:也|都|则|還|还|所|刚才|已经)?", phrases),
  );
}

const holdsView = speech(
  words(
    "recommend(?:s|ed)?|argue[sd]?|thinks?|believes?|(?:dis)?agree[sd]?|concede[sd]?|conclude[sd]?|vote[sd]|said",
    "point(?:s|ed) out|overlook(?:s|ed)|propose[sd]?|(?:is|was|are|were) (?:right|wrong|correct|mistaken)",
    "recommande|pense|empfiehlt|meint|recomienda|opina|recomenda|consiglia|suggère|schlägt|denkt|sugiere|piensa|cree|acha|pensa|рекомендует|считает|предлагает",
  ),
  words("answer|point|argument|view|position|proposal|recommendation|objection|take|verdict|critique|opinion"),
  "认为|認為|建议|建議|指出|主张|同意|反对|觉得|说得对|(?:として)?の(?:意見|見解|結論)|의 (?:의견|견해|결론)|的(?:观点|觀點|看法|意见|答案|建议|论点)",
);
const reports = speech(
  words(
    "says?|suggest(?:s|ed)?|note[sd]|claim(?:s|ed)|wrote|mention(?:s|ed)|miss(?:es|ed)|prefer(?:s|red)|favou?r(?:s|ed)",
    "answer(?:s|ed)|repl(?:ies|ied)|warn(?:s|ed)|raise[sd]|chose|picked|advise[sd]|insists|assume[sd]|stated|put it",
    "observed|ma(?:de|kes) a (?:good|fair|valid|strong)|dit|sagt|dice|dijo|diz|говорит|сказал",
  ),
  words("response|reply|analysis|reasoning|suggestion|claim|review|concern|idea|approach|assessment"),
  "说|說|提到|提出|推荐|表示|言|的(?:回答|分析|方案|说法)|が言|の回答|의 답변",
);
export const takesSide = followedBy(/ (?:would|likes|picks|chooses|finds|sees|wants|backs|leans|responds)\b/);
export const beforeVerb = anyRule(takesSide, followedBy(/(?: (?:is|has|will|can|answer|round)|['’]s)\b/));
/** "the answer from", "the opinion of". */
export const ownsAnswer = precededBy(
  words("(?:answer|reply|opinion|verdict) (?:from|of|by)|(?:hello|hi|greetings) from"),
  OPENING,
);
const answeredTo = precededBy(
  anyOf(
    words("(?:dis)?agree[sd]? with|side with|concur with"),
    words("(?:noted|said|argued|raised|pointed out) by|d['’]accord avec|de acuerdo con|согласен с"),
    "同意|赞同|贊同|反对",
  ),
  OPENING,
);
const asOneSaid = precededBy(`(?:${words("as|like|comme|wie|como|как")}|正如|如)`, OPENING);
const accordingTo = precededBy(words("according to|per|selon|laut|según"), OPENING);
const contrasted = precededBy(`${words("(?:un)?like|contrary to|in contrast to")}|[与和跟與]`, OPENING);
const thenOwnView = followedBy(
  CLOSING,
  OTHERS,
  "(?:不同|一样|相反)?[,，] ?",
  anyOf(
    String.raw`I(?:['’]d| would| do not| don['’]t| still| also){0,2} (?:think|believe|recommend|prefer|favou?r|see|find|pick|chose|choose|vote|doubt|say|suggest|keep|go|(?:dis)?agree|consider|argue)\b`,
    "我[也不更]?(?:认为|認為|觉得|建议|主张|倾向|选)",
  ),
);
const startsLine = precededBy(String.raw`^[ \t#>]{0,8}`, OPENING);
const thenSpeaks = anyRule(followedBy(CLOSING, "[:：]"), followedBy(/\](?!\()/));

/** "Codex recommends", "as Claude said": a speaker even when the request is about that product. */
export function surelySpeaks(text: string, { start, end }: Span): boolean {
  return (
    holdsView(text, end) ||
    ownsAnswer(text, start) ||
    answeredTo(text, start) ||
    (asOneSaid(text, start) && reports(text, end))
  );
}

/** "Codex suggests", "Kimi: …", "Unlike Claude, I think", which can also be said of a product. */
export function perhapsSpeaks(text: string, { start, end }: Span): boolean {
  if (contrasted(text, start) && thenOwnView(text, end)) return true;
  return reports(text, end) || accordingTo(text, start) || (thenSpeaks(text, end) && startsLine(text, start));
}
