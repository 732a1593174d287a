import type { SharedOptions } from "../consult/library-options.js";

/** The library's counterpart of the arguments of `superbrain review`. */
export interface ReviewOptions extends SharedOptions {
  /** A base branch or commit, or a range. By default, this branch and its edits against the default branch. */
  target?: string | undefined;
  /** A patch's text, in place of anything in git. */
  patch?: string | undefined;
  /** A GitHub pull request's number or URL, read through gh. Nothing is posted. */
  pr?: number | string | undefined;
  encoding?: string | undefined;
  focus?: string | undefined;
  language?: string | undefined;
  /** The id of the review to continue; true for this branch's last. */
  again?: string | true | undefined;
  partChars?: number | undefined;
  maxParts?: number | undefined;
}
