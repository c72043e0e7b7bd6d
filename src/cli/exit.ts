export const EXIT = { ok: 0, denied: 1, unusable: 2 } as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** A run that could not see all its input has no verdict, whatever it found in the rest. */
export const exitCodeOf = ({ unreadable, denied }: Record<'unreadable' | 'denied', number>): ExitCode =>
  unreadable > 0 ? EXIT.unusable : denied > 0 ? EXIT.denied : EXIT.ok;
