// Runs the contender named in argv[2]. Each message is some pages, and its answer is their outcomes.
import { CONTENDERS, convertEach, type PageSource } from './contenders.js';

const convert = await CONTENDERS[process.argv[2]]();
process.on('message', async (pages: PageSource[]) => process.send?.(await convertEach(convert, pages)));
process.send?.([]);
