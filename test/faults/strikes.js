// What stands in for a call that is to fail. Each gets the real function and its arguments.

export const systemError = (code) => Object.assign(new Error(code), { code });
export const fails = (code) => () => {
  throw systemError(code);
};
/** As on Linux, the descriptor is gone even so. */
export const failsToClose = (real, args) => {
  real(...args);
  throw systemError('EIO');
};
export const short = (real, args) => real(...args.with(3, Math.ceil(args[3] / 2)));

function corrupt(real, args) {
  const [, bytes, offset] = args;
  const count = real(...args);
  bytes[offset + (count >> 1)] ^= 1;
  return count;
}

/** Each fault is `[name, call, strike, code]`. With a code the job must fail with it, and without one succeed. */
export const SPILL_FAULTS = [
  ['a failed open', 'open', fails('EMFILE'), 'SPILL_FAILED'],
  ['a failed unlink', 'unlink', fails('EIO'), 'SPILL_FAILED'],
  ['a full disk', 'write', fails('ENOSPC'), 'SPILL_FAILED'],
  ['a short write', 'write', short],
  ['a failed read', 'read', fails('EIO'), 'SPILL_FAILED'],
  ['a short read', 'read', short],
  ['cut data', 'read', () => 0, 'SPILL_FAILED'],
  ['corrupt data', 'read', corrupt, 'SPILL_FAILED'],
  ['a failed close', 'close', failsToClose],
];
