/** One thing that doctor looked at. Only a `problem` makes a seat unusable. */
export interface Check {
  name: string;
  status: "ok" | "warning" | "problem" | "not_checked";
  message: string;
  /** What to do about a warning or a problem. */
  hint?: string | undefined;
}

export interface SeatReport {
  id: string;
  label: string;
  kind: string;
  usable: boolean;
  checks: Check[];
}

export interface DoctorReport {
  /** At least the quorum of seats is usable. */
  ok: boolean;
  quorum: number;
  usable: number;
  /** Null for the built-in table. */
  config_path: string | null;
  /** The checks that are not about one seat. */
  checks: Check[];
  seats: SeatReport[];
}
