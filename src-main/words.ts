export { counted, percent } from '../src-preload/words.ts';
