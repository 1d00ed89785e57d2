/** A trigger that refuses a kind of change to a table. */
export const forbid = (table: string, change: string, message: string): string =>
  `CREATE TRIGGER ${table}_no_${change.split(' ')[0].toLowerCase()} BEFORE ${change} ON ${table}
   BEGIN SELECT RAISE(ABORT, '${message}'); END;`;
