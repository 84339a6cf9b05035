// Model-written mail of an invented bank, for the tests of warnings.
import { createMessage, type MessageFields } from "./samples.ts";

export const BANK_DOMAIN = "harborbank.com";

export const createAuthenticationHeader = (results: string) => ({
  "Authentication-Results": `mail.example.org; ${results}`,
});

export const createPassHeader = (domain: string) =>
  createAuthenticationHeader(`spf=pass smtp.mailfrom=${domain}; dkim=pass header.d=${domain}`);

export const createStatementHtml = (linkDomain: string, amount = 120) => `
  <h1>Your statement is ready</h1>
  <p>Dear customer, the monthly statement for your Harbor Bank savings account ending in 4471 can now be viewed online.</p>
  <p>Your closing balance was $${amount}.40, and interest was credited on the last business day of the month.</p>
  <p><a href="https://www.${linkDomain}/statements">View your statement</a></p>
  <p>We keep seven years of statements for you. Deposits are insured up to the legal limit, and our branches are open
  from nine to five on weekdays. Harbor Bank, 12 Quay Street, Portwell.</p>`;

/** A statement whose sender, authentication and link are all at `domain`. */
export function createStatement(domain: string, fields?: MessageFields, amount?: number): string {
  return createMessage({
    from: `Harbor Bank <statements@${domain}>`,
    subject: "Your statement is ready",
    html: createStatementHtml(domain, amount),
    ...fields,
    headers: { ...createPassHeader(domain), ...fields?.headers },
  });
}
