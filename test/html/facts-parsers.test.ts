import fc from 'fast-check';
import { expect, test } from 'vitest';
import { extract } from '../../src/html/extract.js';
import { findDates } from '../../src/html/values/parse-date.js';
import { findPrices } from '../../src/html/values/parse-price.js';

const options = { seed: 7, numRuns: 400 };
const plainSpaces = (text) => text.replace(/\s/g, ' ');

test('a day is read back as its locale writes it', () => {
  const locales = 'en-US en-GB de de-AT fr es it pt-BR nl pl cs ru uk sv da fi hu tr el ro id ja ko zh ar-EG hi'.split(
    ' ',
  );
  const days = fc.date({ min: new Date('1995-01-01'), max: new Date('2025-12-31'), noInvalidDate: true });
  const property = fc.property(
    days,
    fc.constantFrom(...locales),
    fc.constantFrom('long', 'short', 'numeric'),
    (date, locale, month) => {
      const written = date.toLocaleDateString(locale, { year: 'numeric', month, day: 'numeric', timeZone: 'UTC' });
      const found = findDates(`Coast | ${plainSpaces(written).replace(/\u200f/g, '')} | 3 min`, locale);
      expect([written, found.map(({ day }) => day)]).toEqual([written, [date.toISOString().slice(0, 10)]]);
    },
  );
  fc.assert(property, options);
});

test('whatever digits are given, a day that is found exists', () => {
  const part = fc.integer({ min: 0, max: 40 });
  const property = fc.property(fc.integer({ min: 1990, max: 2025 }), part, part, (year, month, day) => {
    const date = new Date(Date.UTC(year, month - 1, day));
    const exists = date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
    const found = findDates(`${year}-${month}-${day}`, '').map((match) => match.day);
    expect(found).toEqual(exists ? [date.toISOString().slice(0, 10)] : []);
  });
  fc.assert(property, options);
});

test('a price is read back as its locale writes it', () => {
  const markets =
    'en-US:USD en-GB:GBP de:EUR de-CH:CHF fr:EUR nl:EUR pt-BR:BRL pl:PLN cs:CZK sv:SEK en-IN:INR tr:TRY ru:RUB ja:JPY ko:KRW es-CL:CLP';
  const property = fc.property(
    fc.constantFrom(...markets.split(' ')),
    fc.integer({ min: 1, max: 1e9 }),
    (market, units) => {
      const [locale, currency] = market.split(':');
      const format = new Intl.NumberFormat(locale, { style: 'currency', currency });
      const amount = units / 10 ** format.resolvedOptions().maximumFractionDigits;
      const written = plainSpaces(format.format(amount));
      expect([written, findPrices(`Now ${written} each`).map((price) => price.amount)]).toEqual([written, [amount]]);
    },
  );
  fc.assert(property, options);
});

test('structured data of any shape gives well-typed facts or none', () => {
  const keys = [
    'name',
    'headline',
    'author',
    'datePublished',
    'offers',
    'price',
    'sku',
    'brand',
    'aggregateRating',
    'ratingValue',
    'hasVariant',
    '@id',
    '@graph',
  ];
  const { thing } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.jsonValue({ maxDepth: 1 }),
      tie('thing'),
      fc.array(tie('value'), { maxLength: 2 }),
    ),
    thing: fc.dictionary(fc.constantFrom(...keys), tie('value'), { maxKeys: 5 }),
  }));
  const property = fc.property(thing, fc.constantFrom('Product', 'Article'), (data, type) => {
    const json = JSON.stringify({ ...data, '@type': type }).replaceAll('<', '\\u003c');
    const {
      title,
      author = '',
      date = '',
      product = {},
    } = extract(`<script type="application/ld+json">${json}</script>`);
    const { price = 1, rating = 1, name = '', sku = '' } = product;
    for (const text of [title, author, date, name, sku]) expect(text).toMatch(/^.{0,500}$/);
    expect(price > 0 && price < 1e12 && rating > 0 && rating <= 5).toBe(true);
  });
  fc.assert(property, options);
});
