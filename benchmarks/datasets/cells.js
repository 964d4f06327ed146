// Makers of cell values. Each takes a Random and returns a string, a number, or null for an empty cell.

const FIRST_NAMES = 'Ada Ben Carla Dmitri Elena Farid Grace Hiro Ines Jonas Kofi Lena Mateo Nora Omar Priya'.split(' ');
const LAST_NAMES = 'Adams Brown Chen Diaz Evans Fischer Garcia Haddad Ito Jones Kim Lopez Novak Okafor Patel'.split(
  ' ',
);
const CITIES = 'Amsterdam Berlin Chicago Dublin Lagos Lisbon London Madrid Mumbai Nairobi Oslo Toronto'.split(' ');
const CJK_CITIES = '北京 上海 深圳 杭州 東京 大阪 札幌 서울 부산'.split(' ');
const STATUSES = 'active pending shipped closed on-hold'.split(' ');
const WORDS = 'order invoice refund parcel late paid call back urgent gift repeat sample credit review'.split(' ');
const CJK_WORDS = '订单 发票 退款 包裹 延迟 已付款 客户 仓库 注文 請求書 配送 確認 주문 배송 결제'.split(' ');

export const pad = (number, width) => String(number).padStart(width, '0');

const DAYS = Array.from({ length: 1000 }, (_, day) => new Date(Date.UTC(2022, 0, 1 + day)).toISOString().slice(0, 10));
const SIXTY = Array.from({ length: 60 }, (_, number) => pad(number, 2));
const MAILBOXES = LAST_NAMES.map((last) => last.toLowerCase());

function phrase(random, words, count, separator) {
  let text = random.pick(words);
  for (let word = 1; word < count; word++) text += separator + random.pick(words);
  return text;
}

/** One in ten holds a comma, so CSV must quote it. */
export function name(random) {
  const first = random.pick(FIRST_NAMES);
  const last = random.pick(LAST_NAMES);
  return random.below(10) === 0 ? `${last}, ${first}` : `${first} ${last}`;
}

export const email = (random) => `${random.pick(MAILBOXES)}${random.below(1000)}@example.com`;
export const city = (random) => random.pick(random.below(10) === 0 ? CJK_CITIES : CITIES);
export const status = (random) => random.pick(STATUSES);
export const amount = (random) => random.below(1_000_000) / 100;
export const quantity = (random) => random.below(500);
export const word = (random) => random.pick(WORDS);

export const timestamp = (random) =>
  `${random.pick(DAYS)} ${SIXTY[random.below(24)]}:${random.pick(SIXTY)}:${random.pick(SIXTY)}`;

/** One in five is empty, and one in fifty holds quotes. */
export function note(random) {
  const kind = random.below(50);
  if (kind < 10) return null;
  return kind === 10 ? `said "${word(random)}"` : phrase(random, WORDS, 2, ' ');
}

export const cjk = (words) => (random) => phrase(random, CJK_WORDS, words, '');

/** About 900 bytes on several lines, with commas and quotes. */
export function paragraphs(random) {
  const line = () => `${phrase(random, WORDS, 12, ' ')}, "${word(random)}", ${phrase(random, WORDS, 12, ' ')}.`;
  return Array.from({ length: 3 + random.below(7) }, line).join('\n');
}

/** A version 4 UUID that ascends with `index`, while `total` of them still spread over the whole range. */
export function uuid(random, index, total) {
  const hex = (number, width) => pad(number.toString(16), width);
  const digits = (width) => hex(random.below(16 ** width), width);
  const step = Math.floor(2 ** 32 / total);
  const head = hex(index * step + random.below(step), 8);
  return `${head}-${digits(4)}-4${digits(3)}-${hex(8 + random.below(4), 1)}${digits(3)}-${digits(6)}${digits(6)}`;
}
