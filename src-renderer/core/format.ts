const dateAndTime = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export const when = (iso: string): string => dateAndTime.format(new Date(iso));

export const fileName = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path;
