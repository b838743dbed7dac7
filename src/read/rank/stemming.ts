import { stemmer } from 'stemmer';

/*
 * A word's language is unknown, in a short query above all, so its script chooses the rules.
 * Each list of endings is tried longest first, and leaves a stem of a few letters.
 */

const LATIN_LETTERS: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i', ς: 'σ' };
/** The Romance and German endings that Porter's stemmer leaves on. Cutting them merges few English words by mistake. */
const LATIN_ENDING = /(?<=.{4})(?:[ai]cion|a[cz]ao|azion|ando|iendo|[ai]d[ao]|ung(?:en)?|[ai]r|en|[ao])$/;
const CYRILLIC_REFLEXIVE = /(?<=.{4})с[яь]$/;
const CYRILLIC_ENDING = endings(
  3,
  `ениями ениях ением ении ение ения ению ениям ировать ирование ирования ировании овать ование ования ается ают ает
  яют яет ить ать ять еть иями ями ами иях ием ого его ому ему ыми ими ует уют ешь ите ете ена ено ены
  ах ях ам ям ов ев еи ои ии ия ие ию ыи ые ая яя ое ее ую юю ым им ом ем ых их ет ит ут ют ат ят ью
  а я о е ы и у ю ь`,
);
const ARABIC_MARKS = /[\u0640\u064b-\u065f\u0670]/g;
const ARABIC_PREFIX = /^(?:[وفبك]?ال|و?لل)(?=.{2})|^و(?=.{4})/;
const ARABIC_ENDING = /(?<=.{2})(?:ات|ون|ين|ان|يه|ته|ه|ي)?(?:ها|هم)?$/;
const DEVANAGARI_ENDING = endings(2, 'ियों ियां ियें ाओं ाएं ाने ाना ाता ाती ाते ेंगे ेगा ेगी ों ें ीं ां ना ने नी ता ती ते ा ि ी ु ू े ो');
const HANGUL_PARTICLE = endings(
  2,
  '에서는 으로는 합니다 하려면 에서 으로 에게 하는 하기 하다 은 는 이 가 을 를 의 에 로 와 과 도',
);

/** The form that the inflections of a lower-case word share, with no diacritics. */
export function stem(word: string): string {
  if (/^[a-z]+$/.test(word)) return stemLatin(word);
  const bare = word
    .normalize('NFD')
    .replace(/[\u0300-\u036f\u0591-\u05c7\u093c]/g, '')
    .replace(ARABIC_MARKS, '')
    .replace(/[ßæœøłđıς]/g, (letter) => LATIN_LETTERS[letter] ?? letter)
    .normalize();
  if (/^[a-z]+$/.test(bare)) return stemLatin(bare);
  if (/\p{sc=Cyrillic}/u.test(bare)) return bare.replace(CYRILLIC_REFLEXIVE, '').replace(CYRILLIC_ENDING, '');
  if (/\p{sc=Arabic}/u.test(bare)) return stemArabic(bare);
  if (/\p{sc=Devanagari}/u.test(bare)) return bare.replaceAll('ँ', 'ं').replace(DEVANAGARI_ENDING, '');
  return /\p{sc=Hangul}/u.test(bare) ? bare.replace(HANGUL_PARTICLE, '') : bare || word;
}

function stemLatin(word: string): string {
  return stemmer(word).replace(LATIN_ENDING, '');
}

/** Light stemming: the article, the conjunction, plurals and possessives. */
function stemArabic(word: string): string {
  const plain = word.replace(/[ٱ]/g, 'ا').replace(/[ىی]/g, 'ي').replace(/ة/g, 'ه');
  const stripped = plain.replace(ARABIC_PREFIX, '');
  const root = stripped.replace(ARABIC_ENDING, '');
  return root.length >= 3 || stripped.length < 3 ? root : stripped.slice(0, 3);
}

/** A pattern for any ending in `list` after `minStem` letters. Its leftmost match is the longest ending. */
function endings(minStem: number, list: string): RegExp {
  return new RegExp(`(?<=.{${minStem}})(?:${list.split(/\s+/).join('|')})$`);
}
