import { serveFetches } from '../../lib/platform/wire/fetch-page.ts';

serveFetches();
