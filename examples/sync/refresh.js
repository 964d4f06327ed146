// A dashboard reads the table `sales`, which is refreshed from an export every half hour. Each refresh writes only what
// differs, in one transaction, so the dashboard never finds the table empty.
import Database from 'better-sqlite3';
import { readRows, sync } from 'rowdiff';

const db = new Database(':memory:');
db.exec('CREATE TABLE sales (product TEXT PRIMARY KEY, units INTEGER NOT NULL, revenue DECIMAL(10,2) NOT NULL)');

async function refresh(time, file) {
  const source = readRows(new URL(file, import.meta.url));
  const { added, removed, changed, identical } = await sync({ source, target: db, table: 'sales' });
  console.log(`${time}  ${added} added, ${removed} removed, ${changed} changed, ${identical} identical`);
}

await refresh('09:00', 'sales-0900.csv');
// Two products have gone, one has come, and one has sold more.
await refresh('09:30', 'sales-0930.csv');
// The export is the same, so nothing is written.
await refresh('10:00', 'sales-0930.csv');

console.table(db.prepare('SELECT * FROM sales ORDER BY product').all());
