import { anyOf, anyRule, followedBy, precededBy, type Rule, words } from "../patterns.js";
import { isPlainWord, type Mention } from "./mentions.js";
import type { Member, Roster } from "./roster.js";
import { ORDINARY_WORDS } from "./vendors.js";
import { CLAUSE_START, CLOSING, I_AM, OPENING } from "./vocabulary.js";

/** "Codex and Kimi both…" */
const OTHERS = /(?:(?:,? and |, |[、和与與] ?)[A-Z][\w.-]{1,24}(?: [A-Z]\b)?){0,3}/;
const ADVERBS = String.raw`(?: (?:also|both|all|already|still|just|has|have|had|did|does|[a-z]{2,12}ly)\b){0,2} `;

/** A name followed by one of the verbs, by one of the nouns, or by one of the phrases in East Asian text. */
function precedesSpeech(verbs: string, nouns: string, phrases: string): Rule {
  return anyRule(
    followedBy(CLOSING, OTHERS, ADVERBS, words(verbs)),
    followedBy(CLOSING, "(?:['’]s?)? ", words(nouns)),
    followedBy(CLOSING, "['’]s? \\w{2,12} ", words(nouns)),
    followedBy(CLOSING, OTHERS, " ?(?:也|都|则|還|还|所|刚才|已经)?", phrases),
  );
}

const VIEWS = "answer|point|argument|view|position|proposal|recommendation|objection|verdict|critique|opinion";
const REPORTS = "response|reply|analysis|reasoning|suggestion|claim|review|concern|assessment|round";

const holdsView = precedesSpeech(
  anyOf(
    "recommend(?:s|ed)?|argue[sd]?|thinks?|believes?|(?:dis)?agree[sd]?|concede[sd]?|conclude[sd]?|vote[sd]|said",
    "point(?:s|ed) out|overlook(?:s|ed)|propose[sd]?|(?:is|was|are|were) (?:right|wrong|correct|mistaken)",
    "recommande|pense|empfiehlt|meint|recomienda|opina|recomenda|consiglia|рекомендует|считает|предлагает",
  ),
  VIEWS,
  "认为|認為|建议|建議|指出|主张|同意|反对|觉得|说得对|の(?:意見|見解|結論)|의 (?:의견|견해|결론)|的(?:观点|觀點|看法|意见|答案|建议|结论)",
);
const isAnsweredTo = precededBy(
  anyOf(
    words("(?:dis)?agree[sd]? with|side with|(?:noted|said|argued|raised|pointed out) by"),
    words("(?:answer|reply|opinion|verdict|hello|greetings) (?:from|of|by)|d['’]accord avec|de acuerdo con|согласен с"),
    "同意|赞同|贊同|反对",
  ),
  OPENING,
);
const reports = precedesSpeech(
  anyOf(
    "says?|suggest(?:s|ed)?|note[sd]|claim(?:s|ed)|wrote|mention(?:s|ed)|miss(?:es|ed)|prefer(?:s|red)|favou?r(?:s|ed)",
    "answer(?:s|ed)|repl(?:ies|ied)|warn(?:s|ed)|raise[sd]|cho(?:se|oses)|pick(?:s|ed)|sees|finds|would(?! be)|is sure",
  ),
  REPORTS,
  "说|說|提到|提出|推荐|表示|的(?:回答|分析|方案|说法)|が言|の回答|의 답변",
);
const isCited = precededBy(words("according to|per|selon|laut|según"), OPENING);
const startsLine = precededBy(String.raw`^[ \t#>]{0,8}`, OPENING);
const precedesColon = followedBy(CLOSING, String.raw`[:：]|(?<=\])(?!\()`);
const isContrasted = precededBy(`${words("(?:un)?like|contrary to")}|[与和跟與]`, OPENING);
const precedesOwnView = followedBy(
  CLOSING,
  OTHERS,
  "(?:不同|一样|相反)?[,，] ?",
  String.raw`I(?:['’]d| would| don['’]t)? (?:think|believe|recommend|prefer|see|pick|vote|(?:dis)?agree)\b|我[也不更]?(?:认为|觉得|建议)`,
);
const followsIAm = precededBy(I_AM, OPENING);
const followsDeterminer = precededBy(`${words("an?|the|this|its|our|your|(?<!(?:opinion|answer) )of")} `);

const startsClause = precededBy(CLAUSE_START, OPENING);
const endsClause = followedBy(CLOSING, String.raw`[.,:;!?)，。]|$| (?:that|on)\b`);
const readsAsGrammar = followedBy(
  CLOSING,
  " ",
  words(VIEWS, REPORTS, "votes|notes|claims|mentions|misses|answers|replies|would|are|were|have"),
);

/** "alpha thinks so" and "I agree with alpha.", but not "two votes", "a security review" or "agree with two of them". */
function isPlainWordSpeaking(text: string, { start, end }: Mention): boolean {
  if (isAnsweredTo(text, start) || isCited(text, start) || followsIAm(text, start)) return endsClause(text, end);
  return startsClause(text, start) && !readsAsGrammar(text, end) && (holdsView(text, end) || reports(text, end));
}

/** The seat that a name cites as a voice at the table. */
export function findSpeaker(text: string, mention: Mention, roster: Roster): Member | undefined {
  const { start, end, name, written, known } = mention;
  const seat = roster.findMember(mention);
  if (!seat || (ORDINARY_WORDS.has(written) && followsDeterminer(text, start))) return undefined;
  if (!known && isPlainWord(text, mention)) return isPlainWordSpeaking(text, mention) ? seat : undefined;
  if (holdsView(text, end) || isAnsweredTo(text, start)) return seat;

  // The rest can also be said of a product.
  if (mention.place === "json" || roster.isInRequest(mention)) return undefined;
  const isDistinctive = !known || (seat.names[0] === written && written !== name && seat !== roster.author);
  if (isDistinctive) return text[start - 1] === "`" || text[start - 1] === "/" ? undefined : seat;
  if (followsDeterminer(text, start)) return undefined;
  const speaks =
    reports(text, end) ||
    isCited(text, start) ||
    (startsLine(text, start) && precedesColon(text, end)) ||
    (isContrasted(text, start) && precedesOwnView(text, end));
  return speaks ? seat : undefined;
}
