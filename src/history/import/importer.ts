/** The entry of the importer's bundle. */
export { findChatFiles } from './files/find-chat-files';
export { readChatFile } from './files/read-chat-file';
