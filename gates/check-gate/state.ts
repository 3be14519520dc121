export interface State {
  /** The files that each call under way will change. Once it has run, its `cd` has moved what its paths mean. */
  calls?: Record<string, string[]>;
  /** Files that the Stop commands have yet to pass, each with the call that changed it last. */
  changed?: Record<string, string>;
  /** Failures in a row, by stage and file. */
  failures?: Record<string, number>;
}

/** A call that is refused is never heard of again, so only the newest are kept. */
const MOST_CALLS = 32;

export function withCall(state: State | undefined, id: string, paths: string[]): State {
  return {
    ...state,
    calls: Object.fromEntries([...Object.entries(state?.calls ?? {}).slice(-MOST_CALLS), [id, paths]]),
  };
}

/** Sets the counts that are given. Zero forgets one. */
export function withFailures(state: State | undefined, counts: Record<string, number>): State {
  const failures = Object.entries({ ...state?.failures, ...counts }).filter(([, amount]) => amount > 0);
  return { ...state, failures: Object.fromEntries(failures) };
}
