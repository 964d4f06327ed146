import { diff, Report } from '../../index.ts';

/** The report on two CSV texts, or two lists of rows. */
export async function reportOn(before, after, options = {}, report = new Report()) {
  const inputs = typeof before === 'string' ? { format: 'csv', before: [before], after: [after] } : { before, after };
  await diff({ key: 'id', include: [], ...inputs, ...options, report }).toArray();
  return report;
}

/** CSV text with `count` lines after the header, each made from its index. */
export const csv = (header, count, line) =>
  `${header}\n${Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('')}`;

export const BEFORE = 'id,name,price,note\n1,Lamp,10.50,old\n2,Desk,80,\n3,Sofa,300,big\n4,Rug,25,\n';
export const AFTER = 'id,name,price,note\n1,Lamp,12.25,\n2,desk,80,new\n4,Rug,25,\n5,Shelf,40,oak\n';
