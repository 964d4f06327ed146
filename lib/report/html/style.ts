export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #fff; --panel: #f5f6f8; --line: #d9dde3; --text: #1c2128; --quiet: #59636e; --accent: #0b5cd5;
  --added: #116329; --added-back: #e3f8e8; --added-mark: #a3e6b4;
  --removed: #b3202c; --removed-back: #ffedeb; --removed-mark: #ffc0bb;
  --changed: #845400; --bar: #e0a526;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #11151b; --panel: #1a2029; --line: #333c48; --text: #e4e9ef; --quiet: #9ba6b2; --accent: #6cb0ff;
    --added: #6fdc8c; --added-back: #14291c; --added-mark: #1f5a31;
    --removed: #ff9a92; --removed-back: #32191b; --removed-mark: #74282b;
    --changed: #e8bb55; --bar: #c08d1e;
  }
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--text); font: 14px/1.45 system-ui, sans-serif; }
main { max-width: 1500px; margin: auto; padding: 20px 24px; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 22px; }
h2 { margin: 24px 0 8px; font-size: 16px; }
p { margin: 8px 0; }
i, .quiet, thead { color: var(--quiet); }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
.added { --type: var(--added); }
.removed { --type: var(--removed); }
.changed { --type: var(--changed); }

.counts { display: flex; flex-wrap: wrap; gap: 12px; margin: 16px 0; padding: 0; list-style: none; }
.counts li { flex: 1 1 130px; padding: 10px 14px; border-radius: 6px; background: var(--panel); }
.counts b { display: block; color: var(--type); font-size: 24px; }
.hint { padding: 8px 12px; border-left: 3px solid var(--accent); background: var(--panel); }
code { display: inline-block; font-weight: 600; user-select: all; }

.scroll { max-height: 75vh; overflow: auto; border: 1px solid var(--line); border-radius: 6px; }
table { width: 100%; border-spacing: 0; font-variant-numeric: tabular-nums; overflow-wrap: break-word; }
th, td { max-width: 32em; padding: 5px 10px; border-bottom: 1px solid var(--line); text-align: left; unicode-bidi: isolate; }
tbody tr:last-child > * { border-bottom: 0; }
thead tr > * { position: sticky; top: 0; background: var(--panel); white-space: nowrap; }
del, ins { padding: 0 3px; border-radius: 3px; text-decoration: none; unicode-bidi: isolate; }
del { background: var(--removed-back); --mark: var(--removed-mark); }
ins { background: var(--added-back); --mark: var(--added-mark); }
mark { background: var(--mark); color: inherit; }

.chart { max-height: 45vh; }
.chart th, .chart td { white-space: nowrap; }
.chart button { padding: 0; border: 0; background: none; color: var(--accent); }
.chart tr:has([aria-pressed=true]) { background: var(--panel); }
.chart [aria-pressed=true] { font-weight: 700; text-decoration: underline; }
.bar { width: 30%; min-width: 100px; }
.bar svg { display: block; width: 100%; height: 14px; fill: var(--bar); }
.figure { text-align: right; }
.example { max-width: 40em; overflow: hidden; text-overflow: ellipsis; }

.filters { display: flex; flex-wrap: wrap; align-items: center; gap: 8px 18px; margin: 8px 0; }
button, input, select { max-width: 16em; font: inherit; }
button { cursor: pointer; }
.chart button { max-width: none; }
[aria-disabled=true] { opacity: 0.45; cursor: default; }
#rows tbody tr > * { vertical-align: top; }
#rows .added { background: var(--added-back); }
#rows .removed { background: var(--removed-back); }
.type { color: var(--type); font-weight: 600; }
.pair > * { display: block; width: max-content; max-width: 30em; }
.pair > del { text-decoration: line-through var(--removed); }
@media print { .scroll { max-height: none; } .filters, .pager button { display: none; } }
`;
