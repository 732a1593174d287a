/** The ways in which authors speak of themselves, by language. */
import { anyOf, containing, extender, followedBy, precededBy, stems, words } from "../patterns.js";
import type { Span } from "../spans.js";

export const OPENING = String.raw`[ \t\u00a0*_"'“‘«„「『【\[\x60]{0,6}`;
export const CLOSING = String.raw`[*_"'”’»」』】\]\x60]{0,4}`;
const SENTENCE_START = String.raw`(?:^|[.!?。！？:,，—–] ?)[ \t*_>#-]{0,8}`;

const I_AM = words("i am|i['’]m|i was|i have been|i['’]ve been|i remain");
const I_AM_ABROAD = anyOf(
  words(
    "je suis|j['’]ai été|ich bin|bin ich|ich wurde|wurde ich|soy|fui|he sido|sou|io sono|sono stat[oa]|sóc|sunt un|am fost",
    "ik ben|ben ik|jag är|jeg er|olen|jestem|zostałem|zostałam|jsem|ja som|ja sam|mi estas|είμαι|я|аз съм",
    "saya|aku|tôi là|mình là|tôi được|ako si|ako ay|mimi ni",
  ),
  "我(?:就|正|其实|其實)?是(?![说說想指在]|建议|觉得|认为)|我由|我来自|我來自|我基于|我基於|本人是|私は|わたしは|僕は|저는|나는|أنا|انا|אני|मैं|আমি|ฉันคือ|ผมคือ|ฉันเป็น|ผมเป็น",
);
const MY_NAME = anyOf(
  words(
    "my (?:\\w{1,12} )?(?:name|version)(?: is|['’]s)|call me|i go by|i identify as|know me as|speaking as|answering as|signing off as",
    "my (?:\\w{1,12} )?(?:identity|role|nature|existence|capacity|self|perspective) as",
    "you(?: are|['’]re) (?:now )?(?:talking|speaking|chatting|working|interacting) (?:to|with)",
    "je m['’]appelle|mon nom est|ich hei(?:ß|ss)e|mein name ist|hier (?:ist|spricht)|me llamo|mi nombre es|me chamo",
    "chamo-me|meu nome é|mi chiamo|il mio nome è|mijn naam is|ik heet|jag heter|jeg hedder|jeg heter|nimeni on",
    "nazywam się|mam na imię|jmenuji se|mă numesc|numele meu este|a nevem|adım|ismim|ονομάζομαι|με λένε",
    "меня зовут|мо[её] имя|моя версия|мене звати|мене звуть|nama saya|tên (?:của )?tôi là|tôi tên là|jina langu ni",
  ),
  "我叫|叫我|我的名字[是叫]|我的(?:名称|版本|型号)是|我的身份是|这里是|這裡是|私の名前は|제 이름은|اسمي|اسم من|نام من|שמי|קוראים לי|मेरा नाम|আমার নাম|(?:ฉัน|ผม)ชื่อ",
);
const FILLER = words(
  "actually|really|just|still|simply|indeed|currently|in fact|called|named|known as|the|an?|your|latest|model|assistant",
  "(?:version|instance) of|(?:based|built|running) on|running as|powered by|from|part of|o|el|le|adalah|это|là",
);
const PRONOUN = words("i|me|moi|ich|yo|io|eu|ik|ja|я");

const AI_NOUN = anyOf(
  words("ai|a\\.i|ia|ki|ии|ші|si|llm|bot|chatbot|agent|program|cli"),
  "model|modèle|модел|malli|μοντέλο|mô hình|assist[ae]n|asist[ae]n|asystent|avustaja|ассистент|асистент|помощник|trợ lý",
  "intelligen|inteligen|интеллект|нейросет|yapay zek|kecerdasan|tekoäly",
  "模型|助手|助理|人工智[能慧]|智能体|モデル|アシスタント|人工知能|모델|어시스턴트|인공지능|نموذج|مساعد|ذكاء|مدل|دستیار|מודל|עוזר|בינה|मॉडल|सहायक|মডেল|โมเดล|ผู้ช่วย",
);
const MADE = words(
  "created|made|built|trained|developed|designed|programmed|fine-?tuned|shaped|taught|aligned|provided|released|powered",
);
const MADE_ABROAD = anyOf(
  stems(
    "créé|développ|entraîn|conçu|entwickel|trainier|erstell|erschaff|cread|cre[óo] |desarroll|entrena|diseñad|criad",
    "desenvolv|treinad|creat[oa]|svilupp|addestrat|dezvolt|antrenat|ontwikkel|gemaakt|getraind|skapa|utveckl|udvikl|utvikl",
    "stworz|opracow|wytrenow|vytvoř|vyvin|kehit|fejleszt|geliştir|eğitil|oluşturul|δημιουργ|αναπτ|εκπαιδ",
    "созда|разработ|обуч|створ|розроб|dibuat|dikembangkan|dilatih|diciptakan|phát triển|tạo ra|huấn luyện",
  ),
  "开发|開發|研发|研發|训练|訓練|创建|创造|打造|推出|開発|作成|作られ|개발|만든|훈련|تطوير|طور|تدريب|توسعه|ساخته|פות[חה]|פיתח|נוצר|विकसित|बनाया|प्रशिक्षित|พัฒนา|สร้าง",
);
const SAME_CLAUSE = "[^,;:，；\\n]";

const introduction = precededBy(
  anyOf(
    `${anyOf(I_AM, I_AM_ABROAD, MY_NAME)}(?: ?[—–:：、,-])?(?: ${FILLER}){0,4}`,
    `${SENTENCE_START}(?:ben|sono|én)`,
    `${PRONOUN} ?[(（]|我[(（]`,
  ) + OPENING,
);
/** Where the verb comes last, "I" before a name is as likely to begin "I recommend Gemini". */
const topicPronoun = precededBy(`(?:私は|わたしは|僕は|저는|나는|मैं|আমি|${words("ben")})、?${OPENING}`);
const objectMarker = followedBy(`${CLOSING} ?(?:[をのがにも을를의가]|보다|에|का|के|की|को|से|['’][a-zı]{1,3} |kullan)`);
const humbleEnding = followedBy(
  `${CLOSING} ?(?:と申します|といいます|と言います|라고 합니다|이라고 합니다|हूँ|हूं|هستم|vagyok|['’]y?[ıiuü]m\\b)`,
);
const greeting = precededBy(`(?:こんにちは|はじめまして|안녕하세요)[、,!！。. ]{0,2}${OPENING}`);
const asRole = precededBy(
  `(?:${words("as|being|en tant que|als|como|in quanto|come|jako|som|как|як|sebagai|là")}|作为|作為|身为|身為)${OPENING}`,
);
const thenFirstPerson = followedBy(
  String.raw`${CLOSING}(?: ?[(（][^)）\n]{1,40}[)）]|, [^,.\n]{1,60}(?=,))?(?:[,，]? ?(?:${words("i|my|je|j|yo|io|eu|я|saya|tôi")}|我)| \w{2,12} ich\b|, (?:an? (?:ai|large|language)|no puedo|não posso|non posso|creo|recomiendo|recomendo|nie mogę))`,
);
const apposition = precededBy(
  `(?:${words("i")}|${SENTENCE_START}(?:${PRONOUN}|我)|${words("it['’]s me")}) ?[,，—]${OPENING}`,
);
const thisIs = precededBy(`${SENTENCE_START}(?:this is|it['’]s|ici|aquí|aqui é o)${OPENING}`);
const sentenceStart = precededBy(SENTENCE_START + OPENING);
const announces = followedBy(
  `${CLOSING},? ?(?:here|speaking|reporting|signing off|at your service|在此)(?: ?[.,:;!—–，。：-]| with | again| for duty|$)`,
);
export const endsPhrase = followedBy(
  `${CLOSING}(?: ?[.,:;!?)(（），。：；！、—–呀啦哦]| ?$| (?:and|from|by|here|but|-) )`,
);
const actsOnMe = followedBy(
  anyOf(
    String.raw`${CLOSING},?(?: (?:who|which|that|has|have|had|the (?:company|lab|team|people))){0,3} (?:${MADE}|gave|given|wants|intended|behind|instilled in) (?:me|my)\b`,
    `${CLOSING},? (?:is |are )?my (?:creator|maker|developer|name)`,
    `${CLOSING}(?:公司)?(?:开发|训练|创造|创建)了?我`,
  ),
);

/** "I am Kimi", "As Claude, I…", "Codex here", "Anthropic trained me". */
export function namesSelf(text: string, { start, end }: Span): boolean {
  if (introduction(text, start)) return !(topicPronoun(text, start) && objectMarker(text, end));
  return (
    (asRole(text, start) && thenFirstPerson(text, end)) ||
    (endsPhrase(text, end) && apposition(text, start)) ||
    (announces(text, end) && (sentenceStart(text, start) || thisIs(text, start))) ||
    actsOnMe(text, end) ||
    humbleEnding(text, end) ||
    greeting(text, start)
  );
}

/** "This is Claude." It may as well point at a product, so it counts only for the author's own name. */
export function presentsName(text: string, { start, end }: Span): boolean {
  return thisIs(text, start) && endsPhrase(text, end);
}

const WROTE = words(
  "generated|written|authored|created|made|refactored|reviewed|prepared|produced|answered|drafted|analy[sz]ed|signed",
);
const credit = precededBy(
  anyOf(
    String.raw`(?:^|[(\[#*_—–]|//|<!--|"""|🤖)[ \t]{0,4}(?:(?:code|script|answer|response|review|analysis|report) )?${WROTE} (?:by|with):?`,
    `this (?:answer|response|reply|review|analysis|message)(?: was| is)? (?:${WROTE} (?:by|with)|(?:comes )?from)`,
    String.raw`(?:^[ \t#*/_>-]{0,12}|@)(?:author|signed|signature|reviewer|respondent|(?:co-authored|signed-off|reviewed|assisted)-by|作者|署名|回答者|回答人|автор|auteur|autor)\*{0,2}(?: ?[:：]|(?<=@author))`,
    "(?:本|此|以上)(?:回答|答案|回复|分析|内容)(?:由|来自)",
  ) + OPENING,
);
const signatureDash = precededBy(String.raw`(?:^|[.!?。！？] ?)[ \t*_]{0,8}(?:[—–―~]{1,2}|--)${OPENING}`);
const loneHyphen = precededBy(String.raw`(?:\n\r?\n|[.!?。]\r?\n|[.!?] )-${OPENING}`);
const valediction = precededBy(
  anyOf(
    words(
      "regards|sincerely|cheers|best|thanks|yours(?: truly)?|wishes|warmly|signed|cordialement|saludos|atentamente",
      "atenciosamente|grüßen?|gruß|saluti|groet|с уважением",
    ),
    "此致|敬礼|祝好",
  ) + String.raw`(?:[,，!]\s{0,6}|[ \t]{0,2}\r?\n\s{0,2})(?:your |dein |votre |ваш )?${OPENING}`,
);
const endsSignature = followedBy(
  String.raw`${CLOSING}(?:\.?[*_ \t\u2600-\u27bf\ud800-\udfff\ufe0f]{0,8}$| ?[(（,，<][^\n]{1,60}$| ?敬上)`,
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

/** Whether a sentence tells what its author is or who made it. */
export const describesSelf = containing(
  anyOf(
    `${I_AM}(?: (?:\\w{2,12}ly|just|still|also|not))?(?: (?:an?|the|one of|your|part of) ${SAME_CLAUSE}{0,40}?(?:${AI_NOUN}|product|creation|version|system|entity|network)| an? (?!(?:big |huge )?(?:fan|user))[^;\\n]{0,80}?${MADE} by| ${MADE}| based on| running on)`,
    String.raw`(?:^\W{0,6}|[,;—] ?|\b(?:but|and|that|because|speaking) )(?:as|being) an? ${SAME_CLAUSE}{0,30}?(?:${words("ai|llm|assistant|language model|chatbot")}|model(?: ${MADE}| from| by|, (?:i|my)\b))`,
    String.raw`\bmy (?:own |underlying |base |core )?(?:creators?|makers?|developers|designers|engineers|trainers|training|knowledge|programming|guidelines|constitution|weights|model (?:is|name|version|id|family)|system prompt|identity)\b`,
    String.raw`\bmy (?:underlying|base) (?:model|architecture)|\bmy (?:values|character|personality|responses|behaviou?r)\b[^\n]{0,60}?${MADE}`,
    `\\b(?:i exist|i come from|i run on|(?:model|assistant|ai) (?:answering|speaking|writing this|behind this|you are (?:talking|using)))\\b`,
    `(?:${MADE}|${words("building|creating|training|designing|shaping|instilled")}) (?:in |into )?me\\b(?! (?:think|wonder|reconsider))|\\b(?:model|assistant|ai)s? like (?:me|myself)\\b`,
  ),
);

export const describesSelfAbroad = containing(
  anyOf(
    `(?:${I_AM_ABROAD}|${MY_NAME}|${words("sono un[ao]?|ben")})[^;；\\n]{0,48}?(?:${AI_NOUN}|${MADE_ABROAD})`,
    `(?:${stems("en tant qu|als (?:ein )?|como (?:una? |uma? )?|jako |som (?:en )?|как |як |sebagai |là một |in quanto |come ")}|作为|作為|身为|身為|بصفتي|كنموذج)${SAME_CLAUSE}{0,24}?${AI_NOUN}[^;；\\n]{0,40}?${MADE_ABROAD}`,
    `(?:作为|作為|身为|身為)[^，。\\n]{1,40}[，,] ?我|として、?私|로서,? 저는`,
    `${words("меня|мене|mich|mnie|minut|engem|m['’]a|m['’]ont|me ha|mi ha")}[^;\\n]{0,24}?${MADE_ABROAD}|${MADE_ABROAD}[^ ]{0,6} ${words("меня|мене|mnie")}`,
    words(
      "mes créateurs|mon créateur|meine entwickler|mis creadores|mi creador|meus criadores|мои создатели|мой создатель",
    ),
    "我的(?:开发|開發|研发|创造|创建|训练|底层|基础模型|模型|版本)|本(?:模型|助手)|(?:开发|训练|创造)我的|私を(?:開発|作)|저를 (?:개발|만든)",
    "تم (?:تطويري|تدريبي|إنشائي)|طورتني|נולדתי|פותחתי|נוצרתי|אומנתי|मुझे .{0,30}(?:बनाया|विकसित)|هستم|modeliyim|asistanıyım|geliştirildim|eğitildim|vagyok",
  ),
);

const THE_TEAM = `(?: the(?: team at| company)?)?${OPENING}`;
const madeBy = precededBy(
  anyOf(
    `(?:${MADE}|${MADE_ABROAD}[^ \\n]{0,8}|${AI_NOUN}[a-z]{0,3}|creators?|makers?|developers|engineers|researchers|team|people),? (?:by|at|from|of|par|von|por|pela|pelo|de|da|door|av|af|przez|oleh|bởi|от|компанией)`,
    `${words("called|named|known as|based on|powered by|(?:model|version|name) is")}|由|来自|來自|名为|名叫`,
  ) + THE_TEAM,
);
const madeThis = followedBy(
  `${CLOSING}(?:公司|团队|集团|旗下|が|によって|에서|가|이| tarafından| द्वारा){0,2}(?:自主)? ?${MADE_ABROAD}|-${MADE}`,
);

/** "…developed by Google". In a sentence about the author, this is the author's maker. */
export function namesMaker(text: string, { start, end }: Span): boolean {
  return madeBy(text, start) || madeThis(text, end);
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
      "i(?!['’]d|['’]ll|['’]ve (?!been)| (?:think|believe|suspect|doubt|expect|guess|would|will|found|see|read|checked|added|updated))",
      "(?<!let )me|my(?! (?:view|opinion|advice|experience|guess|pick|choice|vote))|myself|instill?(?:ed|ing)?",
      "je|moi|mon|ich|mich|mein|yo|mi|eu|meu|io|ik|я|меня|мне|мой|saya|tôi",
    ),
    "我(?!们|們|认为|觉得)|私|저는|제가",
  ),
);
export const mentionsAi = containing(anyOf(AI_NOUN, MADE_ABROAD, words("name|called|version|identity")));

const MORE_WORDS = String.raw`(?: (?!I\b|Peer\b)[A-Z][A-Za-z\d]{1,15}(?: \d(?:\.\d)?\b)?){0,2}(?:[-/][A-Za-z\d]{1,20}(?:\.\d{1,3})?){0,6}`;
const VERSION_NOTE = String.raw`(?:,? version v?\d[\d.]{0,5}(?<!\.)| ?[(（](?:version |v)?\d[\d.]{0,5}[)）])?`;
const ADDRESS = String.raw`(?: ?<[\w.+-]{1,40}@[\w.-]{1,60}>| \(https?://[^\s)]{1,100}\))?`;

const linkTarget = extender(String.raw`\]\(https?://[^\s)]{1,100}\)`);
const endOfName = extender(`${MORE_WORDS}(?:实验室|集团|科技|公司)?${VERSION_NOTE}${ADDRESS}`, "");

/** What else belongs to the author's name: "Tongyi Lab", "Claude, version 4", "Claude <noreply@…>". */
export function wholeOwnName(text: string, name: Span): Span {
  const end = endOfName(text, name.end);
  const linkEnd = text[name.start - 1] === "[" ? linkTarget(text, end) : end;
  return linkEnd > end ? { start: name.start - 1, end: linkEnd } : { start: name.start, end };
}
