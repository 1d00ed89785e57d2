class Stepped {
  ids = $state.raw<number[]>([]);
}

/** The chips that the last undo or redo changed. */
export const stepped = new Stepped();
