import { isInstalled, startServer } from './servers.js';

const PACKAGES = { postgres: 'postgresql', mysql: 'mariadb-server' };

/** Starts the servers that are installed, and tells the tests their URLs. In CI, all must be. */
export default async function setup({ provide }) {
  const kinds = Object.keys(PACKAGES).filter(isInstalled);
  const missing = Object.keys(PACKAGES).filter((kind) => !kinds.includes(kind));
  const note = `The database tests leave out ${missing.join(' and ')}. To run them, install ${missing.map((kind) => PACKAGES[kind]).join(' and ')}.`;
  if (missing.length > 0 && process.env.CI) throw new Error(note);
  const servers = await Promise.all(kinds.map((kind) => startServer(kind)));
  provide('servers', Object.fromEntries(kinds.map((kind, index) => [kind, servers[index].url])));
  return async () => {
    await Promise.all(servers.map(({ stop }) => stop()));
    if (missing.length > 0) console.warn(note);
  };
}
