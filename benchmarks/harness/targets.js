// A target has its `text`, a `figure` computed from the results by contender name, and says if that figure is `met`.
// The figure is NaN where a contender failed or is not installed.

export const OURS = 'rowdiff';

export const faster = (times, peer) => ({
  text: `${times}x ${peer}`,
  unit: 'x',
  figure: (results) => results[peer]?.seconds / results[OURS].seconds,
  met: (figure) => figure >= times,
});

const atMost = (field, words) => (times, peer) => ({
  text: `within ${times}x the ${words} of ${peer}`,
  unit: 'x',
  figure: (results) => results[OURS][field] / results[peer]?.[field],
  met: (figure) => figure <= times,
});

export const timeWithin = atMost('seconds', 'time');
export const peakWithin = atMost('peak', 'peak');

export const peakUnder = (megabytes) => ({
  text: `under ${megabytes} MB`,
  unit: ' MB',
  figure: (results) => Number(results[OURS].peak),
  met: (figure) => figure < megabytes,
});

export const growsWithin = (times, smaller, larger) => ({
  text: `${larger} within ${times}x`,
  unit: 'x',
  figure: (results) => results[larger].seconds / results[smaller].seconds,
  met: (figure) => figure <= times,
});
