/** The entry of a worker thread, where long work cannot block the editor's extension host. */
import { parentPort } from 'node:worker_threads';
import { serveJobs } from './jobs/serve';
import { createJobs } from './jobs/table';

if (parentPort) serveJobs(parentPort, createJobs());
