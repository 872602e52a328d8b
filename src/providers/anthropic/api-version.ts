/** The version of the Messages API that the pinned SDK speaks. */
export const API_VERSION = '2026-10-21';
