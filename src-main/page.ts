import { html, raw } from 'hono/html';

/** Markup in which every interpolated text has been escaped. */
export type Markup = ReturnType<typeof html>;

const STYLES = `
  body { max-width: 1100px; margin: 32px auto; padding: 0 24px; color: #171c24; font: 14px/1.5 system-ui, sans-serif; }
  h1 { margin-bottom: 4px; font-size: 24px; }
  h2 { margin: 32px 0 8px; padding-bottom: 4px; border-bottom: 1px solid #dde2e9; font-size: 17px; break-after: avoid; }
  table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
  th, td { padding: 4px 20px 4px 0; border-bottom: 1px solid #dde2e9; font-weight: 400; text-align: left; }
  thead th, dt, .muted { color: #505b6b; }
  dl { display: grid; grid-template-columns: max-content 1fr; gap: 2px 20px; }
  dd, figure { margin: 0; overflow-wrap: anywhere; }
  .figures { display: flex; flex-wrap: wrap; gap: 24px; }
  .figures > * { max-width: 100%; overflow: auto; break-inside: avoid; }
  .notice { margin: 12px 0; padding: 10px 14px; border-radius: 6px; background: #dcf3ef; list-style: none; }
  .notice.bad { background: #fde8df; }
  .bad { color: #ad3a10; }
  .good { color: #08695f; }
  .number { text-align: right; }
`;

/** A whole page that runs no script and fetches nothing, so that it can be mailed or filed. */
export async function pageOf(title: string, body: Markup, styles = ''): Promise<string> {
  const page = await html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width" />
        <meta
          http-equiv="Content-Security-Policy"
          content="default-src 'none'; img-src data:; style-src 'unsafe-inline'"
        />
        <title>${title}</title>
        ${raw(`<style>${STYLES}${styles}</style>`)}
      </head>
      <body>
        <main>
          <h1>${title}</h1>
          ${body}
        </main>
      </body>
    </html>`;
  return page.toString();
}
