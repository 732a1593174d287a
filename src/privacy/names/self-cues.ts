/** The ways in which authors name themselves, in many languages. */
import { anyOf, anyRule, extender, followedBy, precededBy, words } from "../patterns.js";
import type { Span } from "../spans.js";
import { CLOSING, I_AM, I_AM_ABROAD, MADE, MY_NAME, OPENING, SENTENCE_START } from "./vocabulary.js";

const FILLER = anyOf(
  "actually|really|just|still|simply|indeed|currently|in fact|called|named|known as|the|an?|your|latest|model|assistant",
  "(?:version|instance) of|(?:based|built|running) on|running as|powered by|from|part of|o|el|le|adalah|это|là",
);
const PRONOUN = words("i|me|moi|ich|yo|io|eu|ik|ja|я");

const FILLERS = `(?: ${FILLER}){0,4}`;
const PAUSE = "(?: ?[—–:：、,-])?";

const introduction = anyRule(
  precededBy(I_AM, PAUSE, FILLERS, OPENING),
  precededBy(anyOf(I_AM_ABROAD, MY_NAME), PAUSE, FILLERS, OPENING),
  precededBy(MY_NAME, OPENING),
  precededBy(SENTENCE_START, "ben|sono|én|moi,? c['’]est", OPENING),
  precededBy(`${PRONOUN}|我`, " ?[(（]", OPENING),
);
/** Where the verb comes last, "I" before a name is as likely to begin "I recommend Gemini". */
const topicPronoun = precededBy(`(?:私は|わたしは|僕は|저는|나는|मैं|আমি|${words("ben")})、?`, OPENING);
const objectMarker = followedBy(CLOSING, ` ?(?:[をのがにも을를의가]|보다|에|का|के|की|को|से|['’][a-zı]{1,3} |kullan)`);
const humbleEnding = followedBy(
  CLOSING,
  ` ?(?:と申します|といいます|と言います|라고 합니다|이라고 합니다|हूँ|हूं|هستم|vagyok|['’]y?[ıiuü]m\\b)`,
);
/** Japanese and Korean leave "I" out: "AnthropicのClaudeです". */
const makerOrKind = precededBy(
  "(?:anthropic|openai|google|ai|アシスタント|モデル)(?:の|의|、|である)|(?:모델|어시스턴트)인?|개발한|만든|開発した",
  OPENING,
);
export const endsInCopula = followedBy(CLOSING, "(?: [a-z])? ?(?:です|입니다|예요|이에요)");
const greeting = precededBy(`(?:こんにちは|はじめまして|안녕하세요)[、,!！。. ]{0,2}`, OPENING);
const asRole = precededBy(
  `(?:${words("(?<!such |same |well |good )as|being|en tant que|als|como|in quanto|come|jako|som|как|як|sebagai|là")}|作为|作為|身为|身為)`,
  OPENING,
);
const inRole = precededBy(words("(?:not|even|here|you|answer|respond|exist|myself) as"), OPENING);
const thenFirstPerson = followedBy(
  CLOSING,
  String.raw`(?: ?[(（][^)）\n]{1,40}[)）]|, [^,.\n]{1,60}(?=,))?(?:[,，]? ?(?:${words("i|my|je|j|yo|io|eu|я|saya|tôi")}|我)| \w{2,12} ich\b|, (?:an? (?:ai|large|language)|no puedo|não posso|non posso|creo|recomiendo|recomendo|nie mogę))`,
);
const apposition = anyRule(
  precededBy(words("i|it['’]s me"), " ?[,，—]", OPENING),
  precededBy(SENTENCE_START, `${PRONOUN}|我`, " ?[,，—]", OPENING),
);
const thisIs = precededBy(SENTENCE_START, "this is|it['’]s|model\\*{0,2}:|ici|aquí|aqui é o", OPENING);
export const startsSentence = precededBy(SENTENCE_START, OPENING);
const announces = followedBy(
  CLOSING,
  `,? ?(?:here|speaking|reporting|signing off|at your service|在此)(?: ?[.,:;!—–，。：-]| with | again| for duty|$)`,
);
export const endsPhrase = followedBy(
  CLOSING,
  `(?: ?[.,:;!?)(（），。：；！、—–呀啦哦]| ?$| (?:and|from|by|but|-) | (?:here|model|seat)\\b)`,
);
const actsOnMe = anyRule(
  followedBy(
    CLOSING,
    String.raw`(?=[^\n]{0,60} m[ey]\b),?(?: (?:is|who|which|that|has|have|had|the (?:company|lab|team|people))\b){0,3} `,
    `${MADE}|makes|trains|develops|builds|gave|given|wants|intended|behind|instilled in`,
    String.raw` m[ey]\b`,
  ),
  followedBy(CLOSING, ",? (?:is |are )?my (?:creator|maker|developer|name)|(?:公司)?(?:开发|训练|创造|创建)了?我"),
);

/** "I am Kimi", "As Claude, I…", "Codex here", "Anthropic trained me". */
export function namesSelf(text: string, { start, end }: Span): boolean {
  if (introduction(text, start)) return !(topicPronoun(text, start) && objectMarker(text, end));
  return (
    (asRole(text, start) && thenFirstPerson(text, end)) ||
    (endsPhrase(text, end) && (apposition(text, start) || inRole(text, start))) ||
    (announces(text, end) && (startsSentence(text, start) || thisIs(text, start))) ||
    actsOnMe(text, end) ||
    humbleEnding(text, end) ||
    (endsInCopula(text, end) && makerOrKind(text, start)) ||
    greeting(text, start)
  );
}

/** "This is Claude." It may as well point at a product, so it counts only for the author's own name. */
export function presentsName(text: string, { start, end }: Span): boolean {
  return thisIs(text, start) && endsPhrase(text, end);
}

const opensAside = precededBy("[(（]|aka|a\\.k\\.a\\.|alias|seat|id:?", OPENING);

/** A second name beside the first: "Zorblax (alpha)". */
export function standsApart(text: string, { start, end }: Span): boolean {
  return opensAside(text, start) && endsPhrase(text, end);
}

const AUTHOR_FIELD =
  "(?:author|reviewer|respondent|consultant|signature|(?:reviewed|answered|written|signed)[ _]?by|评审人?|作者)";
const authorKey = precededBy(`"${AUTHOR_FIELD}(?:_?(?:name|model))?": ?"`);
const authorCell = precededBy(String.raw`^\|[ *]{0,12}${AUTHOR_FIELD}[ *:]{0,24}\|`, OPENING);
const endsRow = followedBy(String.raw`[^|\n]{0,60}\|[ \t]{0,4}$`);

/** `"reviewer": "Claude"`, or the same as a row of a table. */
export function fillsAuthorField(text: string, { start, end }: Span): boolean {
  return authorKey(text, start) || (authorCell(text, start) && endsRow(text, end));
}

const WROTE = words(
  "generated|written|authored|created|made|refactored|reviewed|prepared|produced|answered|drafted|analy[sz]ed|signed|done|performed|provided",
);
const credit = anyRule(
  precededBy(
    String.raw`(?:^|[(\[#*_—–]|//|<!--|"""|🤖)[ \t]{0,4}|this (?=answer|response|reply|review|analysis|message)`,
    "(?:(?:code|script|answer|response|reply|review|analysis|report|message) (?:was |is )?)?",
    WROTE,
    " (?:by|with):?",
    OPENING,
  ),
  precededBy("this (?:answer|response|reply|review|analysis|message)(?: is| comes)?", " from", OPENING),
  precededBy(
    String.raw`^[ \t#*/_>-]{0,12}`,
    "author|signed|signature|reviewer|respondent|(?:co-authored|signed-off|reviewed|assisted)-by|作者|署名|回答者|回答人|автор|auteur|autor",
    String.raw`\*{0,2} ?[:：]`,
    OPENING,
  ),
  precededBy("@author|[本此上](?:回答|答案|回复|分析|内容)(?:由|来自)", OPENING),
);
const signatureDash = precededBy(String.raw`(?:^|[.!?。！？] ?)[ \t*_]{0,8}(?:[—–―~]{1,2}|--)`, OPENING);
const loneHyphen = precededBy(String.raw`(?:\n\r?\n|[.!?。]\r?\n|[.!?] )-`, OPENING);
const valediction = precededBy(
  anyOf(
    words(
      "regards|sincerely|cheers|best|thanks|yours(?: truly)?|wishes|warmly|signed|cordialement|saludos|atentamente",
      "atenciosamente|grüßen?|gruß|saluti|groet|с уважением",
    ),
    "此致|敬礼|祝好",
  ),
  String.raw`[,，!]\s{0,6}|[ \t]{0,2}\r?\n\s{0,2}`,
  "(?:your|dein|votre|ваш)?",
  OPENING,
);
const endsSignature = followedBy(
  CLOSING,
  String.raw`(?:\.?[*_ \t\u2600-\u27bf\ud800-\udfff\ufe0f]{0,8}$| ?[(（,，<][^\n]{1,60}$| ?敬上)`,
);
const listGoesOn = followedBy(String.raw`[^\n]{0,80}\n[-—–] `);

/** A signature, a trailer or a credit line. These count inside code too. */
export function signs(text: string, { start, end }: Span): boolean {
  if (credit(text, start)) return true;
  if (!endsSignature(text, end)) return false;
  return (
    valediction(text, start) || ((signatureDash(text, start) || loneHyphen(text, start)) && !listGoesOn(text, end))
  );
}

const MORE_WORDS = /(?: (?!I\b|Peer\b)[A-Z][A-Za-z\d]{1,15}(?: \d(?:\.\d)?\b)?){0,2}/;
const MORE_PARTS = /(?:[-/][A-Za-z\d]{1,20}(?:\.\d{1,3})?){0,6}/;
const VERSION_NOTE = String.raw`(?:,? version v?\d[\d.]{0,5}(?<!\.)| ?[(（](?:version |v)?\d[\d.]{0,5}[)）])?`;
const ADDRESS = String.raw`(?: ?<[\w.+-]{1,40}@[\w.-]{1,60}>| \(https?://[^\s)]{1,100}\))?`;

const linkTarget = extender(String.raw`\]\(https?://[^\s)]{1,100}\)`);
const endOfName = extender(MORE_WORDS, MORE_PARTS, "(?:实验室|集团|科技|公司)?", VERSION_NOTE, ADDRESS);

/** What else belongs to the author's name: "Tongyi Lab", "Claude, version 4", "Claude <noreply@…>". */
export function wholeOwnName(text: string, name: Span): Span {
  const end = endOfName(text, name.end);
  const linkEnd = text[name.start - 1] === "[" ? linkTarget(text, end) : end;
  return linkEnd > end ? { start: name.start - 1, end: linkEnd } : { start: name.start, end };
}
