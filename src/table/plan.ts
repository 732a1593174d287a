import type { Limits } from "../config/schema.js";
import type { Image } from "../material/material.js";
import type { RunHeader } from "../runs/header.js";
import type { Seat } from "../seats/seat.js";

/** The caller's own view, which no seat may get. */
export interface Baseline {
  text: string;
  path?: string | undefined;
}

/** A run that has passed every check and has sent nothing yet. It is plain JSON, and is never stored. */
export interface Plan {
  header: RunHeader;
  seats: Seat[];
  chair?: Seat | undefined;
  limits: Limits;
  baseline?: Baseline | undefined;
  /** The header's images, with their bytes. */
  images?: Image[] | undefined;
  /** What the user should know before the first call. */
  warnings?: string[] | undefined;
  /** The run exists, and only its missing calls are to be made. */
  resume?: boolean | undefined;
  /** The run is resumed only for the call of a chair that is added to it. */
  addsChair?: boolean | undefined;
}
