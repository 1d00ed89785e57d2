/** The keys that label chips with the first ten classes, as they lie on the keyboard. */
export const CLASS_KEYS = [...'1234567890'];
