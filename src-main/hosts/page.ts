import { join } from 'node:path';
import { programFolder } from '../program.ts';

/** The built interface. A developer can point TRIHEDRAL_RENDERER at another build. */
export const pageFolder = process.env.TRIHEDRAL_RENDERER ?? join(programFolder, 'out', 'renderer');

/** The page runs only its own scripts, and can reach nothing but its own host. */
export const pageHeaders = {
  'Content-Security-Policy': [
    `default-src 'none'`,
    `script-src 'self'`,
    `style-src 'self' 'unsafe-inline'`,
    `img-src 'self' data: blob:`,
    `font-src 'self' data:`,
    `connect-src 'self'`,
    `base-uri 'none'`,
    `form-action 'none'`,
    `frame-ancestors 'none'`,
  ].join('; '),
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
};
