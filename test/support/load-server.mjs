/** The providers' loader. It is required, because under tsx an imported .ts file cannot use `import()` itself. */
import { createRequire } from 'node:module';

export const { loadServer } = createRequire(import.meta.url)('../../src/providers/load.ts');
