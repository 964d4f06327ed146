import { addAbortSignal, Readable, Writable, type WritableOptions } from 'node:stream';
import type { Settings } from '../engine/options/settings.js';
import type { Output } from '../engine/output/output.js';
import { type Opened, openInputs } from '../engine/plan/open.js';
import { Scope } from '../scope.js';
import { closedEarly, standstillError } from './faults.js';
import { checkGiven, connectGiven, type Given, refusingHooks } from './given.js';
import { onIdle } from './idle.js';
import { Inlet } from './inlet.js';
import { Outlet } from './outlet.js';
import type { Callback } from './port.js';
import { checkStreamOptions, type HubOptions, portSettings, readOptionsOf } from './stream-options.js';

type Stream = Readable | Writable;

/** What an operator is, apart from its streams. */
export interface Job {
  /** Each input by name, with its rows if they were given as an option. */
  inputs: Record<string, unknown>;
  outputs: readonly string[];
  options: HubOptions;
  settings: Settings;
  run(opened: Opened[], outputs: Output[], scope: Scope): Promise<void>;
}

/** How long unsorted inputs wait for each other's first rows, before those that have theirs overflow. */
const OPENING_PATIENCE_MS = 50;
const PROGRESS_MS = 200;

/** Owns an operator's ports and runs its job. The first failure anywhere ends them all. */
export class Hub {
  readonly inlets: Inlet[];
  readonly outlets: Outlet[];
  readonly #job: Job;
  readonly #scope = new Scope();
  /** Each stream, with the ports that it stands for. */
  readonly #streams = new Map<Stream, { inlet?: Inlet; outlet?: Outlet }>();
  readonly #given: Given[] = [];
  #started = false;
  #failed = false;
  #heldFinal: Callback | undefined;

  constructor(job: Job) {
    const { inputs, outputs, options } = job;
    checkStreamOptions(options, Object.keys(inputs), outputs);
    this.#job = job;
    this.inlets = Object.entries(inputs).map(([name, rows]) => {
      const read = readOptionsOf(options, name);
      if (rows !== undefined) checkGiven(name, rows);
      return new Inlet(this, portSettings(options, name, read !== undefined), read, rows !== undefined);
    });
    this.outlets = outputs.map((name) => new Outlet(this, portSettings(options, name, false)));
  }

  /** The `destroy` hook of every stream. It calls back once all that the job held is free. */
  destroyHook(): (this: Stream, error: Error | null, callback: Callback) => void {
    const hub = this;
    return function (error, callback) {
      hub.#onDestroy(this, error);
      if (hub.#failed) hub.#scope.close().then(() => callback(error));
      else callback(error);
    };
  }

  /**
   * The `final` hook of a stream that is an input and an output. `compose`, and a `pipeline` that ends in it, stop
   * listening for errors at 'finish', so that waits for the job. It does not where the caller may be waiting for it,
   * to begin reading or to write another input.
   */
  finalHook(inlet: Inlet, outlet: Outlet): (callback: Callback) => void {
    return (callback) =>
      inlet.final(() => {
        if (outlet.isRead && this.inlets.every(({ isFed }) => isFed)) this.#heldFinal = callback;
        else callback();
      });
  }

  writableOptions(inlet: Inlet): WritableOptions {
    const { settings, write, final } = inlet;
    const { objectMode, highWaterMark } = settings;
    const hooks = inlet.isGiven ? refusingHooks(inlet) : { objectMode, highWaterMark, write, final };
    return { ...hooks, destroy: this.destroyHook() };
  }

  /** Makes `main` stand for the ports given, and makes a stream for each other port. Returns the streams by port. */
  connect(main: Stream, ports: { inlet?: Inlet; outlet?: Outlet }): Map<string, Stream> {
    const { inputs, options } = this.#job;
    const byPort = new Map<string, Stream>();
    this.#streams.set(main, ports);
    for (const inlet of this.inlets) {
      const stream = inlet === ports.inlet ? (main as Writable) : new Writable(this.writableOptions(inlet));
      if (stream !== main) this.#streams.set(stream, { inlet });
      if (inlet.isGiven) this.#given.push(connectGiven(inputs[inlet.name] as object, inlet, stream));
      else inlet.attach(stream);
      byPort.set(inlet.name, stream);
    }
    for (const outlet of this.outlets) {
      const { objectMode, highWaterMark } = outlet.settings;
      const own = { objectMode, highWaterMark, read: outlet.read, destroy: this.destroyHook() };
      const stream = outlet === ports.outlet ? (main as Readable) : new Readable(own);
      if (stream !== main) this.#streams.set(stream, { outlet });
      outlet.attach(stream, this.outlets.length > 1);
      byPort.set(outlet.name, stream);
    }
    if (options.signal) this.#followSignal(options.signal);
    return byPort;
  }

  /** Work begins with the first read or write on any port. */
  start(): void {
    if (this.#started || this.#failed) return;
    this.#started = true;
    this.#run().catch((error) => this.fail(error));
  }

  /** `quietly` is for a port that its user closed on purpose: nobody need be listening. */
  fail(error: unknown, quietly = false): void {
    if (this.#failed) return;
    this.#failed = true;
    this.#scope.close(error);
    this.#guard(quietly);
    for (const stream of [...this.#streams.keys(), ...this.#given]) stream.destroy(error as Error);
    for (const port of [...this.inlets, ...this.outlets]) port.fail(error);
    this.#releaseFinal(error as Error);
  }

  async #run(): Promise<void> {
    const scope = this.#scope;
    const { settings, run } = this.#job;
    const [main] = this.#streams.keys();
    scope.defer(onIdle(() => this.#refuseStandstill()));
    const ticker = setInterval(() => {
      main.emit('progress', scope.meter.read());
      this.#dismissReaders();
    }, PROGRESS_MS).unref();
    scope.defer(() => clearInterval(ticker));
    // Lets the caller finish connecting the ports.
    await scope.pause();
    for (const given of this.#given) given.feed?.().catch((error) => this.fail(error));
    const opened = await this.#open(settings);
    for (const outlet of this.outlets) outlet.review();
    await run(opened, this.outlets, scope);
    await scope.close();
    await Promise.all(this.inlets.map((inlet) => inlet.finish()));
    for (const outlet of this.outlets) outlet.end();
    this.#releaseFinal();
  }

  /** Where the work waits for the caller, the caller may be waiting for a `readRows` to end. True if one now does. */
  #dismissReaders(): boolean {
    const waitsForCaller =
      this.inlets.some(({ isFed, isEmpty }) => !isFed && isEmpty) ||
      this.outlets.some(({ isFull, isRead }) => isFull && !isRead);
    return waitsForCaller && this.inlets.filter((inlet) => inlet.dismissReader(this.#scope)).length > 0;
  }

  #releaseFinal(error?: Error): void {
    const held = this.#heldFinal;
    this.#heldFinal = undefined;
    held?.(error);
  }

  async #open(settings: Settings): Promise<Opened[]> {
    const setOverflow = (on: boolean) => {
      for (const inlet of this.inlets) inlet.setOverflow(on);
    };
    // One producer may write all of one input before any of the other.
    const timer =
      settings.sorted || this.inlets.length < 2 ? undefined : setTimeout(setOverflow, OPENING_PATIENCE_MS, true);
    try {
      const sources = await Promise.all(this.inlets.map(async (inlet) => [inlet.name, await inlet.source()] as const));
      return await openInputs(new Map(sources), settings, this.#scope);
    } finally {
      clearTimeout(timer);
      setOverflow(false);
    }
  }

  #onDestroy(stream: Stream, error: Error | null): void {
    const { inlet, outlet } = this.#streams.get(stream) ?? {};
    const unfinished =
      inlet && !inlet.hasEnded ? inlet : outlet && !(stream as Readable).readableEnded ? outlet : undefined;
    if (error) this.fail(error);
    else if (unfinished) this.fail(closedEarly(unfinished.name), true);
  }

  /** The listeners that `addAbortSignal` adds would pass for the user's, so a stream of its own takes the signal. */
  #followSignal(signal: AbortSignal): void {
    const follower = new Writable().on('error', (error) => this.fail(error));
    let open = this.#streams.size;
    for (const stream of this.#streams.keys()) stream.once('close', () => --open === 0 && follower.destroy());
    addAbortSignal(signal, follower);
  }

  /** An error is emitted on every port, and must be thrown only if nobody listens on any, and then only once. */
  #guard(quietly: boolean): void {
    const open = [...this.#streams].filter(([stream]) => !stream.closed);
    // `pipe` puts a listener of its own on its destination.
    const pipes = (inlet?: Inlet) => (inlet && !inlet.isGiven ? inlet.piped.size : 0);
    const isHeard = open.some(([stream, { inlet }]) => stream.listenerCount('error') > pipes(inlet));
    const thrower = quietly || isHeard ? undefined : open[0]?.[0];
    for (const [stream] of open) if (stream !== thrower) stream.on('error', () => {});
  }

  #refuseStandstill(): void {
    // One more turn of the event loop brings another call, if the standstill lasts.
    if (this.#dismissReaders()) return void setImmediate(() => {});
    const error = standstillError(this.inlets, this.outlets);
    if (error) this.fail(error);
  }
}
