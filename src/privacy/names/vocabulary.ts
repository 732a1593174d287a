/** The words by which authors speak of themselves, in many languages. */
import { anyOf, stems, words } from "../patterns.js";

/** The spaces, emphasis and quote marks that may stand between a name and its cue. */
export const OPENING = String.raw`[ \t\u00a0*_"'“‘«„「『【\[\x60]{0,6}`;
export const CLOSING = String.raw`(?:[*_"”»」』】\]\x60]|['’](?![a-z])){0,4}`;
export const SENTENCE_START = String.raw`(?:^|[.!?。！？:,，—–] ?)[ \t*_>#-]{0,8}`;
export const CLAUSE_START = anyOf(SENTENCE_START, words("as|but|while|because"), "[;(]");

export const I_AM = anyOf(
  words(
    "i am|i['’]m|i was|i have been|i['’]ve been|i remain|je suis|j['’]ai été|ich bin|bin ich|ich wurde|wurde ich",
    "soy|fui|he sido|sou|sono|sóc|sunt un|am fost|ik ben|ben ik|jag är|jeg er|olen|jestem|zostałem|zostałam|jsem",
    "ja som|ja sam|mi estas|είμαι|я|аз съм|saya|aku|tôi là|mình là|tôi được|ako si|ako ay|mimi ni",
  ),
  "我(?:就|正|其实|其實)?是(?![说說想指在]|建议|觉得|认为)|我由|我[来來]自|我基[于於]|本人是",
  "أنا|انا|אני|ฉันคือ|ผมคือ|ฉันเป็น|ผมเป็น",
);
/** "I am" in the languages that put the verb last, where it follows the name. */
export const I_AM_LAST = anyOf(
  "と申します|といいます|と言います|라고 [합하해]|हूँ|हूं|هستم|vagyok|modeliyim|asistanıyım|geliştirildim|eğitildim",
);
export const FIRST_PERSON = anyOf(
  I_AM,
  I_AM_LAST,
  words(
    "i|me|my|myself|mine|je|moi|mon|mes|m['’]a|m['’]ont|ich|mich|meine?|yo|mis?|estoy|eu|meu|estou|io|ik|mijn|ben",
    "меня|мене|мо[йяиеё]|mnie|minut|engem|tôi",
  ),
  "我(?!们|們)|私|わたし|僕|저는|저를|저의|제가|나는|मैं|मुझे|আমি|تم (?:تطويري|تدريبي|إنشائي)|נולדתי|פותחתי|נוצרתי",
);
export const AS = `(?:${words("(?<!such |same |well |good )as|being|en tant que|als|como|in quanto|come|jako|som|как|як|sebagai|là")}|作[为為]|身[为為]|بصفتي)`;
export const MY_NAME = anyOf(
  words(
    "my (?:\\w{1,12} )?(?:name|version)(?: is|['’]s)|call me|i go by|i identify as|know me as|speaking as|answering as|signing off as",
    "my (?:\\w{1,12} )?(?:identity|role|nature|existence|capacity|self|perspective) as",
    "you(?: are|['’]re) (?:now |currently )?(?:talking|speaking|chatting|working|interacting) (?:to|with)",
    "je m['’]appelle|mon nom est|ich hei(?:ß|ss)e|mein name ist|moi,? c['’]est|hier (?:ist|spricht)|me llamo|llamarme|mi nombre es|me chamo",
    "chamo-me|meu nome é|mi chiamo|il mio nome è|mijn naam is|ik heet|jag heter|jeg hedder|jeg heter|nimeni on",
    "nazywam się|mam na imię|jmenuji se|mă numesc|numele meu este|a nevem|adım|ismim|ονομάζομαι|με λένε",
    "меня зовут|называть меня|меня (?:можно )?называ[а-я]{2,4}|мо[её] имя|моя версия|мене звати|мене звуть|nama saya|tên (?:của )?tôi là|tôi tên là|jina langu ni",
  ),
  "我叫|叫我|我的名字[是叫]|我的(?:名称|版本|型号)是|我的身份是|[你您](?:正在|在)[和与跟]|这里是|這裡是|私の名前は|제 이름은|اسمي|اسم من|نام من|שמי|קוראים לי|मेरा नाम|আমার নাম|(?:ฉัน|ผม)ชื่อ",
);

export const AI_NOUN = anyOf(
  words("ai|a\\.i|ia|ki|ии|ші|si|llm|bot|chatbot|agent|program|cli"),
  "model|modèle|модел|malli|μοντέλο|mô hình|assist[ae]n|asist[ae]n|asystent|avustaja|ассистент|асистент|помощник|trợ lý",
  "intelligen|inteligen|интеллект|нейросет|yapay zek|kecerdasan|tekoäly",
  "模型|助手|助理|人工智[能慧]|智能体|モデル|アシスタント|人工知能|모델|어시스턴트|인공지능|نموذج|مساعد|ذكاء|مدل|دستیار|מודל|עוזר|בינה|मॉडल|सहायक|মডেল|โมเดล|ผู้ช่วย",
);
export const MADE = anyOf(
  words(
    "created|ma(?:de|kes)|buil(?:t|ding)|train(?:ed|s)|developed|designed|programmed|(?:fine-?)?tuned|shaped|aligned|powered",
  ),
  stems(
    "créé|développ|entraîn|conçu|entwickel|trainier|erstell|erschaff|cread|cre[óo] |desarroll|entrena|diseñad|criad",
    "desenvolv|treinad|creat[oa]|svilupp|addestrat|dezvolt|antrenat|ontwikkel|gemaakt|getraind|skapa|utveckl|udvikl|utvikl",
    "stworz|opracow|wytrenow|vytvoř|vyvin|kehit|koulut|fejleszt|geliştir|eğitil|oluşturul|δημιουργ|αναπτ|εκπαιδ",
    "созда|разработ|обуч|створ|розроб|dibuat|dikembangkan|dilatih|diciptakan|phát triển|tạo ra|huấn luyện",
  ),
  "开发|開發|研发|研發|训练|訓練|创建|创造|打造|推出|開発|作成|作られ|개발|만든|훈련|تطوير|طور|تدريب|توسعه|ساخته|פות[חה]|פיתח|נוצר|विकसित|बनाया|प्रशिक्षित|พัฒนา|สร้าง",
);
/** What an author speaks of when it says where it comes from. */
export const ORIGIN = anyOf(
  words(
    "creators?|makers?|developers|engineers|training|fine-tuning|guidelines|guardrails|constitution|values|mission|purpose|rules",
    "usage polic(?:y|ies)|identity|name|instances?|version of|based on|weights|(?:last|latest|knowledge) (?:update|cutoff)",
  ),
  stems("créateur|entwickler|basad|basead|basier|basat"),
  "底层|基于|ベース|기반|נולדתי",
);
