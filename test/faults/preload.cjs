// Runs first in each worker, and strikes one call there. In a job that reads streams, those are all for temporary files.
const fs = require('node:fs');
const { getEnvironmentData } = require('node:worker_threads');
const { SPILL_FAULTS } = require('./strikes.js');

const { name, turn, calls } = getEnvironmentData('fault');
const [, call, strike] = SPILL_FAULTS.find(([each]) => each === name);
const real = fs[`${call}Sync`];

// Node may make such calls itself, to load the worker. It has no position to give them.
fs[`${call}Sync`] = (...args) =>
  typeof args[4] === 'number' && args[4] >= 0 && Atomics.add(calls, 0, 1) === turn ? strike(real, args) : real(...args);
