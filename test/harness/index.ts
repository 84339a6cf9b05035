export type { Mailbox, ServerMessage } from "../../tools/thunderbird-driver/mailbox.ts";
export { waitUntil } from "../../tools/thunderbird-driver/wait-until.ts";
export { SEED_COUNTS, SEEN, seedMailbox, startFixture, TestFixture } from "./fixture.ts";
export { OPTIONS_SECTIONS } from "./page.ts";
export {
  createHamMessage,
  createList,
  createMessage,
  createMixedMessages,
  createSpamMessage,
  createTopicMessage,
} from "./samples.ts";
export { type MailServer, startServer } from "./server.ts";
export { startThunderbird, type Thunderbird } from "./thunderbird.ts";
export * from "./topic-folders.ts";
