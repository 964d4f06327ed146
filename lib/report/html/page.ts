import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { CHANGE_TYPES } from '../../values/change.js';
import { visible, visiblePair } from '../cell-text.js';
import {
  DIFFERENCES,
  describeMatching,
  describeOneSided,
  detailsOf,
  type Findings,
  formatCount,
  ROWS_PER_COLUMN,
} from '../findings.js';
import { html, Markup } from './markup.js';
import { rowData } from './row-data.js';
import { SCRIPT } from './script.js';
import { STYLE } from './style.js';

export function htmlPage(findings: Findings): string {
  const { stats, inputs, hints } = findings;
  const names = inputs.map((input) => basename(input));
  const title = visible((names[0] === names[1] ? inputs : names).join(' → '));
  const oneSided = describeOneSided(stats, visible);
  const isSame = DIFFERENCES.every((type) => stats[type] === 0) && oneSided.length === 0;
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${hashOf(STYLE)}; script-src ${hashOf(SCRIPT)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${new Markup(STYLE)}</style>
</head>
<body>
<main>
<h1>${title}</h1>
<p class="quiet">Matched ${visible(describeMatching(findings))}</p>
<ul class="counts">${CHANGE_TYPES.map((type) => html`<li class="${type}"><b>${formatCount(stats[type])}</b> ${type}</li>`)}</ul>
${isSame && html`<p>The inputs are the same.</p>`}
${oneSided.map((line) => html`<p><b>${line}</b></p>`)}
${hints.map(({ text, flags }) => html`<p class="hint">${text} ${flags && html`<code>${flags}</code>`}</p>`)}
${findings.columns.length > 0 && chart(findings)}
${findings.rows.length > 0 && rowBrowser(findings)}
</main>
</body>
</html>
`.text;
}

function hashOf(source: string): string {
  return `'sha256-${createHash('sha256').update(source).digest('base64')}'`;
}

function chart({ columns }: Findings): Markup {
  const details = detailsOf(columns);
  const lines = columns.map((column, index) => {
    const [before, after] = visiblePair(...column.example).map((text) => text ?? html`<i>empty</i>`);
    return html`<tr>
<th scope="row"><button type="button" data-column="${index}" aria-pressed="false">${visible(column.name)}</button></th>
<td class="bar"><svg aria-hidden="true"><rect width="${Math.max((column.changed / columns[0].changed) * 100, 0.5).toFixed(1)}%" height="100%" rx="2"/></svg></td>
<td class="figure">${formatCount(column.changed)}</td>
${details.map(([, text]) => html`<td class="figure">${text(column)}</td>`)}
<td class="example"><del>${before}</del> → <ins>${after}</ins></td>
</tr>`;
  });
  return html`<h2 id="by-column">Changes by column</h2>
<div class="scroll chart" role="region" aria-labelledby="by-column" tabindex="0"><table>
<thead><tr><th>column</th><td></td><th class="figure">changed</th>${details.map(([heading]) => html`<th class="figure">${heading}</th>`)}<th>example</th></tr></thead>
<tbody>${lines}</tbody>
</table></div>`;
}

function rowBrowser(findings: Findings): Markup {
  const { stats, columns, rows } = findings;
  const kept = DIFFERENCES.map((type) => ({ type, count: rows.filter((row) => row.type === type).length }));
  const shares = kept.map(({ type, count }) => `${formatCount(count)} of ${formatCount(stats[type])} ${type}`);
  const data = JSON.stringify(rowData(findings)).replaceAll('<', '\\u003c');
  return html`<h2 id="rows-title">Rows</h2>
${
  kept.some(({ type, count }) => count < stats[type]) &&
  html`<p id="sample" class="hint">This page holds a sample: ${shares.join(', ')}. They are the first in key order, with up to ${ROWS_PER_COLUMN} more for each column that changed. The totals above count every row.</p>`
}
<div class="filters" role="search">
${kept.map(({ type }) => html`<label><input type="checkbox" name="type" value="${type}" checked> ${type}</label>`)}
<label>Changed in <select id="column"><option value="">any column</option>${columns.map(({ name }, index) => html`<option value="${index}">${visible(name)}</option>`)}</select></label>
<label>Search <input type="search" id="search" placeholder="press /" aria-keyshortcuts="/"></label>
<label><input type="checkbox" id="narrow"> hide unchanged columns</label>
</div>
<noscript><p>Listing the rows needs JavaScript.</p></noscript>
<div class="scroll" role="region" aria-labelledby="rows-title" tabindex="0"><table id="rows"><thead></thead><tbody></tbody></table></div>
<p class="pager"><button type="button" id="previous">Previous</button> <button type="button" id="next">Next</button> <span id="status" role="status"></span></p>
<script type="application/json" id="data">${new Markup(data)}</script>
<script>${new Markup(SCRIPT)}</script>`;
}
