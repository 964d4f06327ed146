// Arguments: BEFORE AFTER OUTPUT KEY...

import { diff } from 'tabular-data-differ';

const [oldSource, newSource, output, ...keys] = process.argv.slice(2);
await diff({ oldSource, newSource, keys }).to(output);
