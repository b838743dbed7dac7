export const EXIT = { success: 0, nothingFound: 1, failure: 2, interrupted: 130 } as const;
