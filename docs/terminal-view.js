// Draws what the built command prints: node docs/terminal-view.js > docs/terminal-view.svg
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const COMMAND = 'diff monday.csv tuesday.csv --key sku';
const FILES = {
  'monday.csv': `sku,name,price,stock,supplier
A-100,Desk lamp,24.90,12,North
A-200,Floor lamp,79.00,4,North
B-100,Oak shelf,120.00,7,East
B-200,Pine shelf,64.50,0,East
C-100,Wool rug,210.00,3,South
C-200,Door mat,12.00,40,South
`,
  'tuesday.csv': `sku,name,price,stock,supplier
A-100,Desk lamp,27.50,12,North
A-200,Floor lamp,79,4,North
B-100,Oak shelf,120.00,5,
C-100,Wool rug,189.00,3,South
C-200,Door mat,12.00,40,South
D-100,Wall clock,32.00,15,West
`,
};
const [COLUMNS, CELL, LINE, MARGIN] = [80, 8.4, 19, 16];
const TEXT = '#e4e9ef';
const FILLS = { 2: '#8b96a3', 31: '#ff8a80', 32: '#6fdc8c', 33: '#e8bb55', 36: '#6cc7e8' };

function output() {
  const cwd = mkdtempSync(join(tmpdir(), 'rowdiff-'));
  for (const [name, content] of Object.entries(FILES)) writeFileSync(join(cwd, name), content);
  const bin = fileURLToPath(new URL('../dist/cli.cjs', import.meta.url));
  const env = { FORCE_COLOR: '1', COLUMNS };
  const { stdout } = spawnSync(process.execPath, [bin, ...COMMAND.split(' '), '--view'], {
    cwd,
    env,
    encoding: 'utf8',
  });
  rmSync(cwd, { recursive: true });
  return stdout;
}

/** Each run of words is placed by its column, so the picture lines up in any monospace font. */
function draw(line, row) {
  let [column, fill, isBold, spans] = [0, TEXT, false, ''];
  for (const [index, piece] of line.split('\x1b[').entries()) {
    const [, code, text] = index === 0 ? ['', '', piece] : /^(\d+)m(.*)/.exec(piece);
    fill = FILLS[code] ?? (code === '1' ? fill : TEXT);
    isBold = code === '1' || (isBold && code !== '22');
    for (const { 0: words, index: at } of text.matchAll(/\S+(?: \S+)*/g)) {
      const style = `${fill === TEXT ? '' : ` fill="${fill}"`}${isBold ? ' font-weight="bold"' : ''}`;
      spans += `<tspan x="${(MARGIN + (column + at) * CELL).toFixed(1)}"${style}>${words}</tspan>`;
    }
    column += text.length;
  }
  return spans && `<text y="${MARGIN + (row + 0.75) * LINE}">${spans}</text>\n`;
}

const lines = `$ rowdiff ${COMMAND}\n${output()}`.trimEnd().split('\n');
const [width, height] = [COLUMNS * CELL + 2 * MARGIN, lines.length * LINE + 2 * MARGIN];
process.stdout.write(`<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="Menlo, 'DejaVu Sans Mono', Consolas, monospace" font-size="14" fill="${TEXT}">
<title>The terminal view of rowdiff diff</title>
<rect width="100%" height="100%" rx="8" fill="#11151b"/>
${lines.map(draw).join('')}</svg>
`);
