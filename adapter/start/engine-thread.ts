import { loadBundle } from './bundles';
import { keepHeapSmall } from './small-heaps';

loadBundle('engine');
keepHeapSmall();
