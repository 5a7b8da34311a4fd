import type { Check } from '../check.ts';
import { errorsMatching } from './error-output.ts';

export const databaseError: Check = {
  id: 'database-error',
  title: 'Database error in a response',
  severity: 'medium',
  confidence: 'firm',
  cwe: 209,
  judgesProbes: true,
  description:
    "The application passes an error from its database on to the client. That reveals the database product and often part of a query or the schema. If the request's input caused a syntax error, the query may be open to SQL injection, which this check does not test.",
  steps: ['Send the request in the evidence.', 'Read the highlighted part of the response.'],
  remedy:
    'Catch database errors, log them on the server, and show a generic message. Make sure that the query binds its input as parameters.',
  ...errorsMatching({
    MySQL:
      /You have an error in your SQL syntax|Unknown column \S{1,100} in \S{1,6}(?:field list|where clause|order clause)/,
    PostgreSQL:
      /syntax error at or near |unterminated quoted string at or near |PG::[A-Z]\w{3,40}|PSQLException|psycopg2?\.errors\.\w{1,40}/,
    'SQL Server': /Unclosed quotation mark after the character string|Incorrect syntax near |SqlClient\.SqlException/,
    Oracle: /ORA-\d{5}: /,
    SQLite:
      /SQLITE_(?:ERROR|CONSTRAINT)\w{0,20}: |sqlite3\.\w{1,20}Error|SQLite3::\w{1,20}Exception|near \S{1,100}: syntax error/,
    MongoDB: /Mongo(?:Server)?Error: /,
    SQL: /SQLSTATE\[\w{5}\]/,
  }),
};
