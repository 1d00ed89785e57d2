/** Every character is escaped, so that no text can end the string or the style sheet. */
const stringOf = (text: string): string =>
  `'${Array.from(text, (character) => `\\${character.codePointAt(0)!.toString(16)}`).join('')}'`;

/** On top of those of every page. Sizes suit A4 and Letter alike, and `footer` is printed on each sheet. */
export const briefingStyles = (footer: string): string => `
  * { box-sizing: border-box; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
  body { max-width: 960px; font-size: 13px; line-height: 1.4; }
  h1 { margin: 0 0 10px; font-size: 28px; line-height: 1.15; letter-spacing: -0.01em; overflow-wrap: anywhere; }
  h1::before { display: block; margin-bottom: 4px; color: #1760b8; font-size: 11px; letter-spacing: 0.12em; content: 'TARGET BRIEFING'; }
  h2 { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 12px; margin-top: 24px; border-bottom: 2px solid #171c24; }
  h2 small, h3 small { color: #505b6b; font-size: 12px; font-weight: 400; overflow-wrap: anywhere; }
  h3 { margin: 20px 0 8px; font-size: 14px; break-after: avoid; }
  p { margin: 0; }
  a { color: inherit; text-decoration: none; }
  .about { display: flex; flex-wrap: wrap; gap: 4px 28px; margin: 0; }
  .about dt, thead th { font-size: 10px; letter-spacing: 0.06em; text-transform: uppercase; }
  .summary { margin-top: 14px; padding: 2px 0 2px 12px; border-left: 3px solid #1760b8; font-size: 14px; }
  .summary, .note { white-space: pre-wrap; overflow-wrap: anywhere; }
  .notice { padding: 6px 12px; }
  .totals { display: flex; flex-wrap: wrap; gap: 4px 28px; margin: 10px 0; color: #505b6b; break-after: avoid; }
  :where(.totals b) { margin-right: 3px; color: #171c24; font-size: 22px; font-weight: 600; }
  figure, tr, .card, .whole, .columns > * { break-inside: avoid; }
  figcaption { display: flex; flex-wrap: wrap; gap: 2px 14px; margin-top: 6px; color: #505b6b; font-size: 11px; }
  .swatch { display: inline-block; width: 10px; height: 10px; margin-right: 5px; border-radius: 2px; box-shadow: inset 0 0 0 1px #0005; vertical-align: -1px; }
  .scene { display: block; width: 100%; border-radius: 4px; background: #0e1116; font-size: 10px; text-anchor: middle; }
  polygon { fill: none; stroke-width: 1.5; stroke-linejoin: round; }
  .halo { stroke: #000; stroke-opacity: 0.6; stroke-width: 3; }
  .dashed { stroke-dasharray: 4 2.5; }
  .label { font-weight: 700; fill: #000; }
  .strip rect { fill: #171c24; }
  .strip text, .frame text { fill: #fff; font-size: 11px; text-anchor: start; }
  .strip path, .frame rect, .gone { fill: none; stroke: #fff; stroke-width: 1.5; stroke-linecap: round; stroke-linejoin: round; }
  .frame { font-weight: 700; }
  .frame text { stroke: #000; stroke-width: 3; paint-order: stroke; }
  .gone { stroke: #ff9468; stroke-width: 2.5; }
  .arrived, .arrived b { color: #1760b8; }
  .departed, .departed b { color: #ad3a10; }
  .lead { margin-bottom: 8px; break-after: avoid; }
  .close-up { margin-top: 16px; }
  .columns { display: grid; grid-template-columns: 3fr 2fr; align-items: start; gap: 0 36px; }
  .columns dl { margin: 0; gap: 2px 14px; }
  table { width: 100%; }
  th, td { padding: 3px 10px 3px 0; }
  tbody th { overflow-wrap: anywhere; }
  .passes { width: auto; min-width: 57%; }
  .passes thead th { letter-spacing: 0; }
  .passes tr > :last-child { padding-left: 10px; background: #eef1f5; }
  tfoot :is(th, td) { border-bottom: 0; font-weight: 600; }
  td.bar { width: 28%; padding-right: 0; }
  .bar div { display: flex; height: 9px; }
  .bar i { background: #171c24; }
  .bar i + i { background: #b9c2ce; }
  .nil { color: #6b7686; }
  .cards { display: grid; grid-template-columns: repeat(auto-fill, minmax(160px, 1fr)); gap: 10px; }
  .card { overflow: hidden; border: 1px solid #cfd6df; border-radius: 5px; font-size: 11px; font-variant-numeric: tabular-nums; }
  .card:target { outline: 3px solid #1760b8; }
  .card .text { padding: 6px 8px 8px; overflow-wrap: anywhere; }
  .card h4 { display: flex; justify-content: space-between; gap: 6px; margin: 0 0 2px; font-size: 13px; }
  .card h4 > :last-child { flex: none; }
  .card h4 .muted { font-weight: 400; }
  .note { margin-top: 4px; padding-top: 4px; border-top: 1px solid #dde2e9; font-style: italic; }
  .chip { position: relative; aspect-ratio: 1; background: #0e1116; }
  .chip > :is(img, svg) { position: absolute; width: 100%; height: 100%; }
  .chip > span { position: absolute; padding: 0 4px; background: #0e1116; color: #fff; font-size: 9px; }
  .chip polygon { stroke-width: 1.2; vector-effect: non-scaling-stroke; }
  .chip .halo { stroke-width: 2.4; stroke-opacity: 0.4; }
  .changes { grid-template-columns: repeat(auto-fill, minmax(210px, 1fr)); }
  .pair { display: grid; grid-template-columns: 1fr 1fr; gap: 1px; }
  footer { margin-top: 24px; padding-top: 8px; border-top: 1px solid #dde2e9; color: #505b6b; font-size: 11px; break-inside: avoid; }
  @media (max-width: 600px) { .columns { display: block; } }
  @page {
    margin: 13mm 13mm 15mm;
    color: #505b6b;
    font: 9px system-ui, sans-serif;
    @bottom-left { content: ${stringOf(footer)}; }
    @bottom-right { content: 'Page ' counter(page) ' of ' counter(pages); }
  }
  @media print {
    body { max-width: none; margin: 0; padding: 0; font-size: 11.5px; }
    section + section { break-before: page; }
    .summary { font-size: 12.5px; }
    h2 { margin-top: 16px; }
    h3 { margin: 14px 0 6px; }
    th, td { padding-block: 2px; }
    .cards { grid-template-columns: repeat(5, 1fr); gap: 7px; }
    .changes { grid-template-columns: repeat(4, 1fr); }
    .card { font-size: 9.5px; line-height: 1.27; }
    .card h4 { font-size: 11.5px; }
    .card .text { padding: 4px 6px 6px; }
  }
`;
