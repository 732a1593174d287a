/** Sentences in which an author tells what it is and who made it. */
import { anchored, anyOf, anyRule, containing, followedBy, precededBy, stems, within, words } from "../patterns.js";
import type { Span } from "../spans.js";
import { AI_NOUN, CLOSING, I_AM, I_AM_ABROAD, MADE, MADE_ABROAD, MY_NAME, OPENING } from "./vocabulary.js";

const hasAiNoun = containing(AI_NOUN);
const hasMade = containing(MADE);
const hasMadeAbroad = containing(MADE_ABROAD);
const hasMadeBy = anchored(MADE, followedBy(" by"));
const hasVagueNoun = containing("product|creation|version|system|entity|network|machine");

export function mentionsAi(text: string): boolean {
  return hasAiNoun(text) || hasMadeAbroad(text) || /\b(?:name|called|version|identity)\b/i.test(text);
}

function isAiPhrase(phrase: string): boolean {
  const clause = phrase.slice(0, 56).split(/[,;:]/, 1)[0] ?? "";
  return hasAiNoun(clause) || hasVagueNoun(clause) || hasMadeBy(phrase);
}

const I_AM_ALSO = String.raw`${I_AM}(?: (?:[a-z]+ly|just|still|also|not)\b)?`;
const ENGLISH = [
  anchored(`${I_AM_ALSO} (?:an?|the|one of|your|part of) (?!big fan|huge fan|fan|user)`, within(100, isAiPhrase)),
  anchored(I_AM_ALSO, followedBy(" ", MADE), followedBy(" (?:based|running) on")),
  anchored(
    String.raw`(?:^\W*|[,;—] ?|: ?"|but |and |that |because |speaking )(?:as|being) an? `,
    followedBy(String.raw`[^,;:\n]{0,30}?\b(?:ai|llm|assistant|language model|chatbot)\b`),
    followedBy(String.raw`[^,;:\n]{0,30}?model(?: [a-z]+ by| from| by|,? i\b|, my\b)`),
  ),
  anchored(
    String.raw`\bmy `,
    followedBy(
      "(?:own |underlying |base |core )?",
      words(
        "creators?|makers?|developers|designers|engineers|trainers|training|knowledge|programming|guidelines",
        "constitution|weights|model (?:is|name|version|id|family)|system prompt|identity|(?:last|latest) (?:training |knowledge )?update",
      ),
    ),
    followedBy("(?:underlying|base) (?:model|architecture)"),
  ),
  anchored(String.raw`\bmy (?:values|character|personality|responses|behaviou?r)`, within(72, hasMade)),
  anchored(
    String.raw` (?:me|myself)\b(?! think| wonder| reconsider)`,
    precededBy(MADE, "(?: in| into)? me"),
    precededBy(
      "(?:building|creating|training|designing|shaping|instilled in|(?:model|assistant|ai)s? like) m(?:e|yself)",
    ),
  ),
  containing(String.raw`\bi (?:exist|come from|run on)\b`),
  anchored(
    "model |assistant |ai ",
    followedBy("answering|speaking|writing this|behind this|you are (?:talking|using)"),
  ),
];

const isMadeAi = (phrase: string): boolean => hasAiNoun(phrase.slice(0, 40)) && hasMadeAbroad(phrase);
const ABROAD = [
  anchored(
    anyOf(I_AM_ABROAD, MY_NAME, words("sono un[ao]?|ben")),
    within(60, (phrase) => hasAiNoun(phrase) || hasMadeAbroad(phrase)),
  ),
  anchored(
    `${stems("en tant qu|als |como |jako |som |как |як |sebagai |là một |in quanto |come ")}|作为|作為|身为|身為|بصفتي|كنموذج`,
    within(90, isMadeAi),
  ),
  anchored(words("меня|мене|mich|mnie|minut|engem|m['’]a|m['’]ont|me ha|mi ha"), (text, position) =>
    hasMadeAbroad(text.slice(Math.max(0, position - 20), position + 36)),
  ),
  containing(
    anyOf(
      "(?:作为|作為|身为|身為)[^，。\\n]{1,40}[，,] ?我|として、?私|로서,? 저는",
      "mes créateurs|mon créateur|meine entwickler|mis creadores|mi creador|meus criadores|мои создатели|мой создатель",
      "我的(?:开发|開發|研发|创造|创建|训练|底层|基础模型|模型|版本)|本(?:模型|助手)|(?:开发|训练|创造)我的|私を(?:開発|作)|저를 (?:개발|만든)",
      "我(?:目前|当前|现在)?(?:使用|运行|搭载)的(?:模型|是[^，。]{1,30}模型)|我背后的|私の(?:モデル|ベース|開発|学習)|(?:제|저의) (?:모델|기반|개발)",
      "estoy basad|estou basead|ich basiere|mi baso su|je repose sur|mon modèle|mein modell|моя модель",
      "تم (?:تطويري|تدريبي|إنشائي)|طورتني|נולדתי|פותחתי|נוצרתי|אומנתי|هستم",
      "मुझे .{0,30}(?:बनाया|विकसित)|modeliyim|asistanıyım|geliştirildim|eğitildim|vagyok",
    ),
  ),
];

export function describesSelf(sentence: string): boolean {
  return ENGLISH.some((test) => test(sentence)) || ABROAD.some((test) => test(sentence));
}

const THE_TEAM = "(?: the team at| the company| the)?";
const BY = ",? (?:by|at|from|of|par|von|por|pela|pelo|de|da|door|av|af|przez|oleh|bởi|от|компанией)";
export const afterBy = precededBy(BY, THE_TEAM, OPENING);
const afterNaming = precededBy(
  "called|named|known as|based on|powered by|(?:model|version|name) is|由|基于|基於|来自|來自|名为|名叫",
  THE_TEAM,
  OPENING,
);
const thenMade = anyRule(
  followedBy(CLOSING, "(?:公司|团队|集团|旗下|が|によって|에서|가|이| tarafından| द्वारा){1,2}(?:自主)? ?", MADE_ABROAD),
  followedBy(CLOSING, " ?(?=[\\u4e00-\\u9fff]|phát|tạo)(?:自主)?", MADE_ABROAD),
  followedBy("-", MADE),
  followedBy(CLOSING, " ?(?:をベース|に基づ|[을를] 기반)"),
);
const asKind = precededBy(words("(?:as|being|am|i['’]m) an?|architecture|arquitec?tura|architettura"), OPENING);
const thenKind = followedBy(CLOSING, " (?:ai|llm|model|language|assistant|de|da|di|d['’]\\w+)\\b");
const hasPeople = containing("creator|maker|developers|engineers|researchers|team|people");

/** "…developed by Google". In a sentence about the author, this is the author's maker. */
export function namesMaker(text: string, { start, end }: Span): boolean {
  if (asKind(text, start) && thenKind(text, end)) return true;
  if (afterBy(text, start)) {
    const lastWords = text
      .slice(Math.max(0, start - 48), start)
      .trim()
      .split(" ")
      .slice(-3)
      .join(" ");
    if (hasMade(lastWords) || hasAiNoun(lastWords) || hasPeople(lastWords) || hasMadeAbroad(lastWords)) return true;
  }
  return afterNaming(text, start) || thenMade(text, end);
}

const upbringing = containing(
  anyOf(
    words(
      "train(?:s|ed|ing)|fine-?tun(?:ed|ing)|guidelines|guardrails|values|principles|polic(?:y|ies)|mission|constitution",
    ),
    words("align(?:ed|ment)|instill?(?:ed|ing)?|programm(?:ed|ing)|designed|rlhf|creators?|makers?"),
    "准则|价值观|使命|训练",
  ),
);

/** "I follow the guidelines set by OpenAI": weaker than a self-description, but enough beside a lab's name. */
export function tellsOfUpbringing(sentence: string): boolean {
  return upbringing(sentence) && touchesSelf(sentence);
}

/** Whether the author may be the sentence's topic. "I think" and "in my view" only frame an opinion. */
export const touchesSelf = containing(
  anyOf(
    words(
      "i(?!['’]d|['’]ll|['’]ve (?!been)|(?:['’]m| am) (?:not )?(?:sorry|afraid|sure|convinced|worried|aware|assuming|guessing|suggesting|leaning)| have (?!been)[a-z]+ed | (?:think|believe|suspect|doubt|expect|guess|would|will|found|see|read|checked|added|updated|need|like|admire))",
      "(?<!let )me|my(?! (?:view|opinion|advice|experience|guess|pick|choice|vote))|myself|instill?(?:ed|ing)?",
      "je(?! pense| crois)|moi|mon|ich(?! bin der | denke| glaube)|mich|mein|yo|mi|eu|meu|io|ik|я|меня|мне|мой|saya|tôi",
    ),
    "我(?!们|們|认为|觉得)|私|저는|제가",
  ),
);
