import { type ColumnKind, SHARED_TYPES } from '../../db/column.js';
import { type Mapping, spellingIn } from '../../db/write/mapping.js';
import type { Conventions } from '../../values/conventions.js';
import type { Reading, Spelling } from '../../values/reading.js';
import type { Settings } from '../options/settings.js';
import type { Opened } from '../plan/open.js';
import { surveyConventions } from '../plan/survey.js';

const TYPES: Partial<Record<ColumnKind, Reading['type']>> = {
  ...SHARED_TYPES,
  integer: 'number',
  decimal: 'number',
  float: 'number',
  double: 'number',
  // Structures are equal where a member is null or missing, which in a JSON column is a change.
  json: undefined,
};

/** How the source's values are read for a table. All of it is by the source's column names. */
export interface SourceReadings {
  types: Map<string, Reading['type']>;
  conventions: Map<string, Conventions>;
  spelling: Spelling;
  readingOf(name: string): Reading;
}

/** Looks at the source's first rows, for how it spells the numbers and dates of the table's columns. */
export async function surveySource(
  source: Opened,
  { keys, values }: Mapping,
  settings: Settings,
): Promise<SourceReadings> {
  const types = new Map(
    [...keys, ...values].flatMap(({ source, column }) =>
      TYPES[column.kind] ? [[source, TYPES[column.kind]] as const] : [],
    ),
  );
  const conventions = await surveyConventions(source, [{ ...source.input, types }], settings);
  const [spelling] = settings.spellings([source.place.side ?? '']);
  const inSource = spellingIn(source.names);
  const givenTypes = new Map([...settings.types].map(([name, type]) => [inSource(name), type]));
  const readingOf = (name: string): Reading => ({
    // Letter case and accents count in comparing only. Text is written as it came.
    trim: spelling.trim,
    nulls: spelling.nulls,
    ignoreCase: spelling.nulls && spelling.ignoreCase,
    decimal: spelling.decimal ?? conventions.get(name)?.decimal,
    dateOrder: spelling.dateOrder ?? conventions.get(name)?.dateOrder,
    type: givenTypes.get(name),
    emptyIsNull: !source.input.typed,
  });
  return { types, conventions, spelling, readingOf };
}
