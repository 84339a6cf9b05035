// Model-written mail. Every name, firm and domain is invented.
import { randomUUID } from "node:crypto";

export interface MessageFields {
  subject?: string;
  from?: string;
  to?: string;
  body?: string;
  /** Sent in place of `body`. */
  html?: string;
  date?: Date;
  messageId?: string;
  headers?: Record<string, string>;
}

export function createMessage(fields: MessageFields): string {
  const headers = {
    From: fields.from ?? "Ada Brennan <ada@fernhill.example>",
    To: fields.to ?? "user@example.org",
    Subject: fields.subject ?? "",
    Date: (fields.date ?? new Date()).toUTCString(),
    "Message-ID": `<${fields.messageId ?? `${randomUUID()}@mail.example`}>`,
    "MIME-Version": "1.0",
    "Content-Type": `text/${fields.html ? "html" : "plain"}; charset=utf-8`,
    "Content-Transfer-Encoding": "8bit",
    ...fields.headers,
  };
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}`);
  return [...lines, "", fields.html ?? fields.body ?? "", ""].join("\n");
}

const HAM = {
  senders: [
    "Ada Brennan <ada@fernhill.example>",
    "Tomas Ekdahl <tomas@fernhill.example>",
    "Priya Nair <priya@larchlab.example>",
    "Joao Matos <joao@larchlab.example>",
    "Mei Sandoval <mei@oakstreet.example>",
    "Owen Pryce <owen@rivermead.example>",
    "Hanna Vogel <hanna@rivermead.example>",
  ],
  subjects: [
    "Notes from Tuesday's meeting",
    "Draft of the garden plan",
    "Lunch on Thursday?",
    "Question about chapter three",
    "Choir rehearsal has moved",
    "Figures for the quarterly report",
    "Train times for the weekend",
    "Review of the parser patch",
  ],
  sentences: [
    "I went through the draft last night and left a few comments in the second section.",
    "Could we move the meeting to Thursday afternoon, as the room is taken in the morning?",
    "The figures in the table do not quite match the ones that we discussed last week.",
    "Thanks for sending the notes; I think we agreed to leave the schedule as it is.",
    "My sister is visiting at the weekend, so we will probably take the early train.",
    "The patch looks fine to me, but the test for empty input still fails on my machine.",
    "I can bring the projector and the spare cable if someone else books the room.",
    "We planted the beans along the fence, and the tomatoes are still in the greenhouse.",
    "Let me know what you think when you have had a chance to read it.",
    "Rehearsal starts at seven, and we will go over the slow movement first.",
    "I asked the library about the second edition and they expect it back on Monday.",
    "Sorry for the slow reply, I was at the workshop for most of the week.",
    "If the weather holds we could walk along the river and have lunch at the mill.",
  ],
};

const SPAM = {
  senders: [
    "Prize Department <winner@lucky-draw",
    "Online Pharmacy <sales@cheap-meds",
    "Account Security <alert@verify-now",
    "Crypto Profits <vip@fast-fortune",
    "Loan Approval <offers@instant-cash",
  ],
  subjects: [
    "CONGRATULATIONS! You have WON $1,000,000",
    "Cheap pills, 90% OFF, no prescription",
    "URGENT: verify your account now",
    "Earn $5,000 a day from home!!!",
    "Your FREE gift card is waiting",
    "Guaranteed loan, no credit check",
  ],
  sentences: [
    "CONGRATULATIONS!!! You have been selected to receive a FREE cash prize of $1,000,000!",
    "Click here NOW to claim your exclusive reward before this limited time offer expires!",
    "Buy cheap pills online with no prescription, 100% guaranteed, FREE discreet shipping!",
    "Your account will be suspended unless you verify your password and credit card immediately.",
    "Earn $5,000 a day from home with our risk free bitcoin investment system!",
    "Dear beneficiary, send your bank details and a small transfer fee to release your funds.",
    "Act now! Lowest prices ever, 90% discount, money back guarantee, order today!",
    "You are pre-approved for an instant loan with no credit check and no obligation!",
    "This is not spam. To be removed from our offers click the unsubscribe link below.",
    "Lose weight fast with this miracle formula that doctors do not want you to know!",
    "Only 3 winners left, confirm your identity today to get your FREE gift card!",
  ],
};

const pickCyclic = (choices: string[], index: number) => choices[index % choices.length] as string;

/** Joins five sentences. The list lengths are prime, so each start and stride gives a different text. */
function createParagraph(sentences: string[], index: number): string {
  const stride = 1 + (Math.floor(index / sentences.length) % (sentences.length - 1));
  return [0, 1, 2, 3, 4].map((position) => pickCyclic(sentences, index + position * stride)).join("\n");
}

/** Each `index` gives a different message. */
export function createHamMessage(index: number, fields?: MessageFields): string {
  const from = pickCyclic(HAM.senders, index);
  const body = `Hello,\n\n${createParagraph(HAM.sentences, index)}\n\nSee item ${index} in the notes.\n\n${from.split(" ")[0]}`;
  return createMessage({ from, subject: `${pickCyclic(HAM.subjects, index)} (${index})`, body, ...fields });
}

export function createSpamMessage(index: number, fields?: MessageFields): string {
  const from = `${pickCyclic(SPAM.senders, index)}${index}.example>`;
  const body = `${createParagraph(SPAM.sentences, index)}\n\nhttp://claim-prize${index}.example/win?id=${index}`;
  return createMessage({ from, subject: `${pickCyclic(SPAM.subjects, index)} #${index}`, body, ...fields });
}

/** A series from ham to spam in small steps, so that one of them is unsure regardless of the exact scores. */
export function createMixedMessages(): string[] {
  const [hamWords, spamWords] = [HAM, SPAM].map(({ sentences }) => createParagraph(sentences, 0).split(/\s/));
  return createList(30, (index) => {
    const words = [...(hamWords ?? []).slice(0, 60 - 2 * index), ...(spamWords ?? []).slice(0, 2 * index)];
    return createMessage({ subject: `Mixed ${index}`, from: `info@shop${index}.example`, body: words.join(" ") });
  });
}

const TOPICS = {
  receipts: [
    "Thank you for your order; the total below was charged to your card.",
    "This invoice includes sales tax and the cost of postage.",
    "Keep this receipt in case you want to return an item.",
    "Your monthly statement shows the balance that was paid.",
    "The subtotal, the deposit and the amount due are listed here.",
    "We have received your payment, and nothing more is owed.",
    "A refund for the returned item will appear on your next bill.",
  ],
  travel: [
    "Your flight leaves from the north terminal, and boarding closes early.",
    "The hotel expects you on Friday, and breakfast is included.",
    "Seats on the night ferry are reserved for two passengers.",
    "Bring your passport to the gate, with one piece of luggage.",
    "The airport shuttle stops outside the arrivals hall.",
    "Your itinerary has a short connection in Lisbon.",
    "Check out is at noon, and the station is a short walk away.",
  ],
  sport: [
    "The match ended in a draw after a late penalty.",
    "Our goalkeeper is injured and will miss the cup final.",
    "Training is on the lower pitch, so bring your boots.",
    "The referee sent off their striker before half time.",
    "We are third in the league with two games to play.",
    "The coach has named the team for the away fixture.",
    "Supporters can watch the tournament from the east stand.",
  ],
};

export function createTopicMessage(topic: keyof typeof TOPICS, index: number, fields?: MessageFields): string {
  const body = `${createParagraph(TOPICS[topic], index)}\n\nReference ${index}`;
  return createMessage({ from: `desk${index % 4}@${topic}.example`, subject: `Notice ${index}`, body, ...fields });
}

export function createList(count: number, create: (index: number) => string, firstIndex = 0): string[] {
  return Array.from({ length: count }, (_, offset) => create(firstIndex + offset));
}
