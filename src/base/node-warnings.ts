/** Node prints a warning wherever it calls a feature experimental, which is nothing that a user can act on. */
export function withoutNodeWarnings<Result>(action: () => Result): Result {
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    return action();
  } finally {
    process.emitWarning = emitWarning;
  }
}
