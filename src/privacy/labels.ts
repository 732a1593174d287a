/** Matches the labels that stand in for seats, so that a page can mark them. Its one group suits `split`. */
export const SEAT_LABEL = /(\bPeer [A-Z]\b|\[(?:you|another seat)\])/g;
