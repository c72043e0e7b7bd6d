// The stand-in's transactions. Keys and values are strings of one byte a character.

const printable = (bytes) =>
  bytes.replace(/[^ -~]|\\/g, (char) =>
    char === '\\' ? '\\\\' : `\\x${char.charCodeAt(0).toString(16).padStart(2, '0')}`,
  );

const entry = (key, value) =>
  `\`${printable(key)}'${value === undefined ? ': not found' : ` is \`${printable(value)}'`}\n`;

/** The commands of one run. Outside `begin`, each write commits by itself. */
export function keyCommands() {
  let transaction;
  let mayWrite = false;
  const commit = (db, writes, out) => {
    for (const [key, value] of writes) db.keys[key] = value;
    out(`Committed (${Date.now()})\n`);
  };
  const change = (db, [key, value], { out, err }) => {
    if (!mayWrite) err('ERROR: writemode must be enabled to set or clear keys in the database.\n');
    else if (transaction) transaction.writes.push([key, value]);
    else commit(db, [[key, value]], out);
  };
  return {
    writemode: (_db, [state]) => (mayWrite = state === 'on'),
    option: (_db, _words, { out }) =>
      out(`Option enabled for ${transaction ? 'current transaction' : 'all transactions'}\n`),
    set: change,
    clear: change,
    begin(_db, _words, { out }) {
      transaction = { reads: [], writes: [] };
      out('Transaction started\n');
    },
    get(db, [key], { out }) {
      transaction?.reads.push([key, db.keys[key]]);
      out(entry(key, key === '\xff/coordinators' ? db.connectionString : db.keys[key]));
      // Another client, at the worst moment.
      if (transaction && db.rivalKeys)
        Object.assign(db, { keys: { ...db.keys, ...db.rivalKeys }, rivalKeys: undefined });
    },
    getrange(db, [from, to, limit = 25], { out }) {
      const keys = Object.keys(db.keys).filter((key) => key >= from && key < to);
      out(
        `\nRange limited to ${limit} keys\n${keys
          .sort()
          .slice(0, Number(limit))
          .map((key) => entry(key, db.keys[key]))
          .join('')}\n`,
      );
    },
    commit(db, _words, { out, err }) {
      if (transaction.reads.every(([key, value]) => db.keys[key] === value))
        commit(db, transaction.writes, out);
      else {
        err('ERROR: Transaction not committed due to conflict with another transaction (1020)\n');
        out('Rolling back current transaction\n');
      }
      transaction = undefined;
    },
    rollback(_db, _words, { out }) {
      transaction = undefined;
      out('Transaction rolled back\n');
    },
  };
}
