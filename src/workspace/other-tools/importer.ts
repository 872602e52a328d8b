/** The entry of the importer's bundle. */
export { findChatFiles } from './find-chat-files';
export { readChatFile } from './read-chat-file';
