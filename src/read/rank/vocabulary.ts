import { terms } from './terms.js';

/** Everyday words of questions. A manual seldom uses them, so IDF alone would weigh them too highly. */
const VAGUE_WORDS = `again all already also always another back cause come different each else even every find get give
  go happen just keep know let like look make many mean much need never no not now off often ok once one only other out
  own possible put really right same see still take tell thing too try turn up use want way well work`;

/**
 * Question words and articles of other languages. Some are English words too, so they get a low weight and are not
 * dropped.
 */
const FOREIGN_FUNCTION_WORDS = `cómo qué cuál cuándo dónde por para puedo puede hay el la los las una del que se con
  wie kann ich der die das dem ein eine einen einem und ist wird werden warum wo welche mit von für auf zu nicht
  comment quel quelle pourquoi je le les une des du est dans pour avec posso uma não
  как что где когда почему какой можно ли в на с по для из и не я мне это
  كيف ما ماذا هل لماذا أين متى في من على إلى عن هو هي يمكن يمكنني
  कैसे क्या क्यों कब कहाँ का की के को में से पर है हैं मैं और करें
  อย่างไร ยังไง อะไร ทำไม ที่ไหน วิธี การ ของ ที่ ใน ได้ จะ และ ไหม 方法 어떻게 방법`;

let vagueTerms: Set<string> | undefined;
let foreignWords: Set<string> | undefined;

export function isVague(term: string): boolean {
  vagueTerms ??= new Set(terms(VAGUE_WORDS));
  return vagueTerms.has(term);
}

/** Takes a word as it is spelled, since its stem may be that of an English word. */
export function isForeignFunctionWord(spelling: string): boolean {
  foreignWords ??= new Set(`${FOREIGN_FUNCTION_WORDS} como cual donde de en un`.split(/\s+/));
  return !/^[A-Z]{2,}$/.test(spelling) && foreignWords.has(spelling.toLowerCase());
}
