/** The size limit, apart from the readers so that checking it does not load them. */

const MAX_IMPORT_MEGABYTES = 200;
export const MAX_IMPORT_BYTES = MAX_IMPORT_MEGABYTES * 1024 * 1024;
export const TOO_LARGE = `larger than ${MAX_IMPORT_MEGABYTES} MB, the most that Cairn imports`;
