import { headsOfLists, type Mention } from "./mentions.js";
import type { Passage } from "./passage.js";
import { isCalled, isTermOf, type Member, type Roster } from "./roster.js";
import {
  endsInCopula,
  endsPhrase,
  fillsAuthorField,
  namesSelf,
  presentsName,
  signs,
  standsApart,
  startsSentence,
} from "./self-cues.js";
import { afterBy, describesSelf, mentionsAi, namesMaker, tellsOfUpbringing, touchesSelf } from "./self-description.js";
import { beforeVerb, ownsAnswer, perhapsSpeaks, surelySpeaks, takesSide } from "./speaker-cues.js";
import {
  actsAsSoftware,
  afterArticle,
  afterDeterminer,
  afterPreposition,
  givesAdvice,
  inFamiliarLanguage,
  inLongerName,
  inOtherLanguage,
  inToken,
  isTechnical,
  isTopical,
  namesSomeoneElse,
  opensHeading,
  opensItem,
  usedAsProduct,
} from "./subject-cues.js";
import { ORDINARY_WORDS } from "./vendors.js";

/** Decides whom each name in one answer stands for. */
export class Judge {
  /** The names by which the author calls itself, whoever's they are and whatever the request is about. */
  readonly selfReferences: Set<Mention>;
  private readonly text: string;
  /** Models misname themselves, so a family that the author claims counts as its own. */
  private readonly ownFamilies: Set<string>;
  /** The starts of the sentences in which the author named itself. */
  private readonly introductions = new Set<number | undefined>();
  /** The starts of the sentences that name another vendor, beside which the author's name is one product of several. */
  private readonly comparisons = new Set<number | undefined>();
  /** In "like Gemini, Kimi and Claude", what holds for the first name holds for the rest. */
  private readonly listHeads: Map<Mention, Mention>;
  /** A name that another follows, as in "Google Gemini", is not a person's first name. */
  private readonly starts: Set<number>;

  constructor(
    private readonly passage: Passage,
    mentions: readonly Mention[],
    private readonly roster: Roster,
    private readonly requestText: string,
  ) {
    this.text = passage.text;
    this.ownFamilies = new Set(roster.author.families);
    this.starts = new Set(mentions.filter(({ faint }) => !faint).map(({ start }) => start));
    this.listHeads = headsOfLists(this.text, mentions);
    this.selfReferences = new Set(mentions.filter((mention) => this.hasSelfCue(mention)));
    for (const { start, known } of this.selfReferences) {
      if (known) this.ownFamilies.add(known.family);
      this.introductions.add(passage.sentences.at(start)?.start);
    }
    for (const mention of mentions) {
      const isRival = mention.known && !this.isOwn(mention) && !mention.ordinary && !mention.faint;
      if (isRival && !surelySpeaks(this.text, mention) && !perhapsSpeaks(this.text, mention))
        this.comparisons.add(passage.sentences.at(mention.start)?.start);
    }
  }

  /** The seat that any other name stands for, or nothing when it is subject matter. */
  seatOf(mention: Mention): Member | undefined {
    const { text, roster } = this;
    const setting = this.passage.settingOf(mention);
    if (setting === "code" || setting === "comment" || inToken(text, mention)) return undefined;
    if (this.elaborates(mention)) return roster.author;
    if (setting === "quoted" || mention.faint) return undefined;

    const written = text.slice(mention.start, mention.end).toLowerCase();
    const seat = roster.seatNamed(mention, written);
    if (!seat && !this.isOwn(mention)) return undefined;
    const commonNoun =
      ORDINARY_WORDS.has(written) && (mention.ordinary ? afterDeterminer : afterArticle)(text, mention.start);
    if (commonNoun && !(seat && ownsAnswer(text, mention.start))) return undefined;
    if (seat && (surelySpeaks(text, mention) || (!mention.known && this.claimsName(mention)))) return seat;
    if (setting === "json" || isTermOf(this.requestText, mention.name)) return undefined;
    if (seat && perhapsSpeaks(text, mention)) return seat;
    if (!mention.known) return this.isDistinctive(mention, seat) ? seat : undefined;
    // An id such as "claude-opus" reads like a product, but here it is the seat.
    if (seat && seat !== roster.author && seat.names[0] === written && written !== mention.name) return seat;
    return this.isOwn(mention) && this.inDoubt(mention, written) ? roster.author : undefined;
  }

  private hasSelfCue(mention: Mention): boolean {
    const { text, passage } = this;
    const { start, end } = mention;
    const setting = passage.settingOf(mention);
    if (setting === "code" || namesSomeoneElse(text, end)) return false;
    if (mention.ordinary && (!endsPhrase(text, end) || afterDeterminer(text, start))) return false;
    // Another seat's custom name is that seat's, and "v2" may be the version of anything.
    if (!mention.known && !this.isOwn(mention) && (!mention.faint || mention.name.startsWith("v"))) return false;
    if (namesSelf(text, mention)) return !/^[._]\w/.test(text.slice(end, end + 2));
    if (signs(text, mention)) return !mention.faint && !inToken(text, mention);
    // In a manifest or a table, the author may well be a company.
    const isOwnModel = this.isOwn(mention) && (mention.known?.role ?? "model") === "model";
    if (isOwnModel && fillsAuthorField(text, mention)) return true;
    if (setting === "comment" || mention.ordinary || inToken(text, mention)) return false;
    if (this.isOwn(mention) && presentsName(text, mention)) return true;
    return this.isInSelfDescription(mention);
  }

  /** "I am a language model trained by Google", but not "As an AI, I cannot open Google Drive". */
  private isInSelfDescription(mention: Mention): boolean {
    const { sentences, clauses } = this.passage;
    const { start, known } = mention;
    if (!known) return false;
    const isOwn = this.isOwn(mention);
    if (sentences.passes(start, describesSelf)) {
      if (clauses.passes(start, givesAdvice)) return false;
      if (namesMaker(this.text, mention)) return true;
      if (isOwn) return !this.isSubject(mention);
      // Models mistake themselves for other models, but seldom for a retailer's or a code host's.
      return known.role !== "company" && !this.isSubject(mention) && !clauses.passes(start, isTopical);
    }
    const couldBeMaker = known.role === "lab" || (isOwn && known.role === "company");
    if (!couldBeMaker || !sentences.passes(start, tellsOfUpbringing)) return false;
    return !(this.isSubject(mention) || this.discussesProducts(mention) || isTermOf(this.requestText, mention.name));
  }

  /** A maker or a version beside the author's name: "I'm Kimi (K2), from Moonshot". */
  private elaborates(mention: Mention): boolean {
    const { text, passage } = this;
    if (!this.introductions.has(passage.sentences.at(mention.start)?.start)) return false;
    if (mention.ordinary) return this.isOwn(mention) && standsApart(text, mention);
    if (passage.clauses.passes(mention.start, givesAdvice)) return false;
    if (namesMaker(text, mention)) return true;
    const related = mention.known ? this.isOwn(mention) : mention.faint && !isTermOf(this.requestText, mention.name);
    return related && !this.isSubject(mention);
  }

  private claimsName(mention: Mention): boolean {
    return endsPhrase(this.text, mention.end) && namesSelf(this.text, mention);
  }

  private isOwn({ name, known }: Mention): boolean {
    return known ? this.ownFamilies.has(known.family) : this.roster.author.names.includes(name);
  }

  /** In one sentence with a rival, or heading one item of a survey. */
  private isCompared({ start }: Mention): boolean {
    const { comparisons, passage, text } = this;
    return comparisons.has(passage.sentences.at(start)?.start) || (comparisons.size > 0 && opensItem(text, start));
  }

  private discussesProducts({ start }: Mention): boolean {
    return this.passage.clauses.passes(start, givesAdvice) || this.passage.sentences.passes(start, isTopical);
  }

  /** Spoken of as a part of a system, by what it does or by the words around it. */
  private isComponent(mention: Mention): boolean {
    if (takesSide(this.text, mention.end) || opensHeading(this.text, mention.start)) return false;
    return actsAsSoftware(this.text, mention) || this.passage.sentences.passes(mention.start, isTechnical);
  }

  private isSubject(mention: Mention): boolean {
    const head = this.listHeads.get(mention);
    return (
      (inLongerName(this.text, mention.end) && !this.starts.has(mention.end + 1)) ||
      usedAsProduct(this.text, mention) ||
      (head !== undefined && usedAsProduct(this.text, head))
    );
  }

  /** A custom name goes wherever it stands, unless it is an everyday word: then only the author's, used as a name. */
  private isDistinctive(mention: Mention, seat: Member | undefined): boolean {
    if (!ORDINARY_WORDS.has(mention.name)) return true;
    const written = this.text.slice(mention.start, mention.end);
    const opensSentence = startsSentence(this.text, mention.start);
    const usedAsName = opensSentence ? beforeVerb(this.text, mention.end) : /^[A-Z][a-z]/.test(written);
    return seat === this.roster.author && usedAsName && !this.isSubject(mention);
  }

  /** One of the author's own names, with nothing to show that it is subject matter. */
  private inDoubt(mention: Mention, written: string): boolean {
    const { sentences } = this.passage;
    const { author } = this.roster;
    const { start, name, known } = mention;
    const isBare = written === name;
    const called = isCalled(author, written) || (!isBare && author.names.includes(written));
    if ((mention.ordinary && !called) || this.isCompared(mention) || this.isSubject(mention)) return false;
    if (this.discussesProducts(mention)) return false;
    const isAboutSelf = sentences.passes(start, touchesSelf);
    if (!isAboutSelf && this.isComponent(mention)) return false;
    if (afterPreposition(this.text, start) && !(called && isAboutSelf)) return false;
    if (isCalled(author, name) && opensHeading(this.text, start)) return true;

    const aboutAi = sentences.passes(start, mentionsAi);
    const isForeign = sentences.passes(start, inOtherLanguage);
    if (isForeign && !isAboutSelf && sentences.passes(start, inFamiliarLanguage)) {
      return (aboutAi && namesMaker(this.text, mention)) || (called && endsInCopula(this.text, mention.end));
    }
    if (called) return true;
    if (isForeign) return aboutAi || (isBare && known?.role !== "company");
    if (!isAboutSelf || afterArticle(this.text, start)) return false;
    return known?.role === "company" ? afterBy(this.text, start) : aboutAi || known?.role === "lab";
  }
}
