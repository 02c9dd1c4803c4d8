// The three kinds of clustering, worked out here so that they follow the pointer. Tests hold them
// to the library's own.

import { sum } from "../shared/plot.js";

/** Ma eq. 13, from a squared distance. */
export const kernel = (square, sigma) => Math.exp(-square / sigma ** 2);

/** Ma eq. 15, with `gaps` in place of 1 - G. */
function shared(gaps, m) {
  const floored = gaps.map((gap) => Math.max(gap, 1e-30));
  const parts = floored.map((gap) => (Math.min(...floored) / gap) ** (1 / (m - 1)));
  return parts.map((part) => part / sum(parts));
}

/** For each kind, a color's memberships, from its squared distances to the centers. */
export const MEMBERSHIPS = {
  Hard: (squares) => squares.map((_, at) => Number(at === squares.indexOf(Math.min(...squares)))),
  Fuzzy: shared,
  Kernel: (squares, m, sigma) =>
    shared(
      squares.map((square) => 1 - kernel(square, sigma)),
      m,
    ),
};
