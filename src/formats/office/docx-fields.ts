import { resolveHyperlink } from '../../markdown/links.js';
import { symbolAt } from './symbols.js';
import { child, children, readFlag, value, type XmlElement } from './xml.js';

const MAX_OPEN_FIELDS = 100;
const MAX_INSTRUCTION_LENGTH = 10_000;

interface Field {
  instruction: string;
  /** A form field's state. */
  formData?: XmlElement;
  /** Where the reader is: in the instruction, in the stored result, or in a result that we replaced. */
  stage: 'instruction' | 'result' | 'replaced';
  url?: string;
}

/** A field is an instruction and then its stored result. Fields nest, and may run across paragraphs. */
export class DocxFields {
  readonly #open: Field[] = [];

  /** `isRepeated` is for a header or footer, whose stored page number is right on one page at most. */
  constructor(
    private readonly base: string,
    private readonly isRepeated: boolean,
  ) {}

  get showsText(): boolean {
    return this.#open.every(({ stage }) => stage === 'result');
  }

  get url(): string | undefined {
    return this.#open.findLast(({ url }) => url)?.url;
  }

  begin(formData?: XmlElement): void {
    if (this.#open.length < MAX_OPEN_FIELDS) this.#open.push({ instruction: '', formData, stage: 'instruction' });
  }

  addInstruction(text: string): void {
    const field = this.#open.at(-1);
    if (field && field.instruction.length < MAX_INSTRUCTION_LENGTH) field.instruction += text;
  }

  /** Ends the instruction. Gives the text to show, for a field that stores no result of use. */
  separate(): string {
    const field = this.#open.at(-1);
    if (field?.stage !== 'instruction') return '';
    const text = this.#evaluate(field);
    field.stage = 'result';
    const isShown = this.showsText;
    if (text) field.stage = 'replaced';
    return isShown ? text : '';
  }

  end(): string {
    const text = this.separate();
    this.#open.pop();
    return text;
  }

  #evaluate(field: Field): string {
    const words = (field.instruction.match(/"[^"]*"|[^\s"]+/g) ?? []).map((word) => word.replaceAll('"', ''));
    const [name = '', first = ''] = words;
    const option = (letter: string): string | undefined =>
      words.includes(letter) ? words[words.indexOf(letter) + 1] : undefined;
    switch (name.toUpperCase()) {
      case 'HYPERLINK': {
        const target = words.find(
          (word, index) => index > 0 && !word.startsWith('\\') && !/^\\[lot]$/.test(words[index - 1] ?? ''),
        );
        field.url = resolveHyperlink(target, this.base, option('\\l'));
        return '';
      }
      case 'FORMCHECKBOX': {
        const box = child(field.formData, 'checkBox');
        return (readFlag(box, 'checked') ?? readFlag(box, 'default')) ? '☒' : '☐';
      }
      case 'FORMDROPDOWN': {
        const list = child(field.formData, 'ddList');
        return value(children(list, 'listEntry')[Number(value(list, 'result') ?? value(list, 'default') ?? 0)]) ?? '';
      }
      case 'SYMBOL':
        return symbolAt(Math.trunc(Number(first)), option('\\f'));
      case 'MACROBUTTON':
        return words.slice(2).join(' ');
      case 'EQ':
        return '[formula]';
      case 'PAGE':
      case 'NUMPAGES':
      case 'SECTIONPAGES':
        return this.isRepeated ? '#' : '';
      default:
        return '';
    }
  }
}
