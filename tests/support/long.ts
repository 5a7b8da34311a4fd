/** `npm test -- --long` adds the largest tests, and runs others at their full size. */
export const LONG = process.env.SIDESCOPE_TEST_LONG !== undefined;
