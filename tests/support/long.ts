/** `npm test -- --long` runs the largest tests at their full size, which takes twice the time. */
export const LONG = process.env.SIDESCOPE_TEST_LONG !== undefined;
