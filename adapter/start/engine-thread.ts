import { loadBundle } from './bundles';

loadBundle('engine');
