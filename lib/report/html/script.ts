/** Filters and pages the RowData in the browser. Data enters the page only as text nodes. */
export const SCRIPT = `
const PAGE_ROWS = 100;
const MANY_COLUMNS = 12;
const [table, column, search, narrow, previous, next, status, data] =
  ['rows', 'column', 'search', 'narrow', 'previous', 'next', 'status', 'data'].map((id) => document.getElementById(id));
const { names, keyCount, charted, rows } = JSON.parse(data.textContent);
for (const row of rows) row.cells = Object.fromEntries(row.places.map((place, at) => [place, row.cells[at]]));
const bars = document.querySelectorAll('[data-column]');
let matches = rows;
let start = 0;

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

// Marks the stretch in which a text differs from the other.
function version(tag, text, other) {
  if (text === null) return element(tag, '', element('i', '', 'empty'));
  const [own, theirs] = [[...text], [...(other ?? '')]];
  const most = Math.min(own.length, theirs.length);
  let [head, tail] = [0, 0];
  while (head < most && own[head] === theirs[head]) head++;
  while (head + tail < most && own.at(-1 - tail) === theirs.at(-1 - tail)) tail++;
  if (head + tail < most / 2 || head + tail === 0) return element(tag, '', text);
  const part = (from, to) => own.slice(from, to).join('');
  return element(tag, '', part(0, head), element('mark', '', part(head, own.length - tail)), part(own.length - tail));
}

function cell(value = '', place) {
  if (!Array.isArray(value)) return element(place < keyCount ? 'th' : 'td', '', value);
  return element('td', 'pair', version('del', value[0], value[1]), version('ins', value[1], value[0]));
}

function show() {
  const places = [...names.keys()].filter((place) => !narrow.checked || place < keyCount || charted.includes(place));
  const page = matches.slice(start, start + PAGE_ROWS);
  const headings = ['change', ...places.map((place) => names[place])].map((name) => element('th', '', name));
  table.tHead.replaceChildren(element('tr', '', ...headings));
  table.tBodies[0].replaceChildren(...page.map(({ type, cells }) =>
    element('tr', type, element('td', 'type', type), ...places.map((place) => cell(cells[place], place)))));
  table.parentElement.scrollTop = 0;
  const count = (number) => number.toLocaleString('en');
  status.textContent = page.length === 0 ? 'No row matches'
    : count(start + 1) + '–' + count(start + page.length) + ' of ' + count(matches.length);
  // A disabled button would drop the keyboard's focus.
  previous.setAttribute('aria-disabled', start === 0);
  next.setAttribute('aria-disabled', start + PAGE_ROWS >= matches.length);
}

function filter() {
  const types = [...document.querySelectorAll('[name=type]:checked')].map((box) => box.value);
  const sought = search.value.trim().toLowerCase();
  const textOf = (row) => (row.text ??= Object.values(row.cells).flat().join('\\n').toLowerCase());
  matches = rows.filter((row) =>
    types.includes(row.type) &&
    (column.value === '' || Array.isArray(row.cells[charted[column.value]])) &&
    (sought === '' || textOf(row).includes(sought)));
  for (const bar of bars) bar.setAttribute('aria-pressed', bar.dataset.column === column.value);
  start = 0;
  show();
}

function turn(by) {
  if (start + by < 0 || start + by >= matches.length) return;
  start += by;
  show();
}

for (const bar of bars) {
  bar.addEventListener('click', () => {
    column.value = column.value === bar.dataset.column ? '' : bar.dataset.column;
    filter();
  });
}
document.querySelector('.filters').addEventListener('input', filter);
previous.addEventListener('click', () => turn(-PAGE_ROWS));
next.addEventListener('click', () => turn(PAGE_ROWS));
document.addEventListener('keydown', (event) => {
  if (event.key !== '/' || event.target === search) return;
  event.preventDefault();
  search.focus();
});
narrow.checked = names.length > MANY_COLUMNS && charted.length > 0;
filter();
`;
