import { ANY_PEER_LABEL } from "../base/peer-labels.js";

/** Matches the labels that stand in for seats, so that a page can mark them. Its one group suits `split`. */
export const SEAT_LABEL = new RegExp(String.raw`(\b${ANY_PEER_LABEL}\b|\[(?:you|another seat)\])`, "g");
