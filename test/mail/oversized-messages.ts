// Messages that exceed the input limits. Each has PAYLOAD in its visible text.
export const PAYLOAD = "cheap pills";

const HEADERS = "From: Seller <seller@shop.example>\nSubject: Offer\n";
const createPlain = (body: string, headers = "") => `${HEADERS}${headers}\n${body}\n`;
const createHtml = (body: string) => createPlain(body, "Content-Type: text/html\n");
const createMixed = (body: string) => createPlain(body, "Content-Type: multipart/mixed; boundary=b\n");
const repeatToLength = (unit: string, bytes: number) => unit.repeat(Math.ceil(bytes / unit.length));
const repeatIndexed = (count: number, unit: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => unit(n)).join("");
const PAYLOAD_HTML = `<p>${PAYLOAD}</p>`;

/** `bytes` is the size of the padding. */
export const OVERSIZED_MESSAGES: Record<string, (bytes: number) => string> = {
  "a large attachment first": (bytes) =>
    createMixed(
      `--b\nContent-Type: image/png\nContent-Transfer-Encoding: base64\n\n${repeatToLength(`${"QUJD".repeat(19)}\n`, bytes)}--b\n\n${PAYLOAD}\n--b--`,
    ),
  "leading words": (bytes) => createPlain(`${repeatToLength("meeting notes follow\n", bytes)}${PAYLOAD}`),
  "blank lines first": (bytes) => createPlain(`${repeatToLength(" \n", bytes)}${PAYLOAD}`),
  "blank lines around": (bytes) =>
    createPlain(`${repeatToLength("\n", bytes / 2)}${PAYLOAD}${repeatToLength("\n", bytes / 2)}.`),
  "one long line": (bytes) => createPlain(`${repeatToLength("a", bytes)} ${PAYLOAD}`),
  "one line of quote marks": (bytes) => createPlain(`${repeatToLength(">", bytes)} ${PAYLOAD}`),
  "invisible characters first": (bytes) => createPlain(`${repeatToLength("\xe2\x80\x8b", bytes)}${PAYLOAD}`),
  "bytes of no charset": (bytes) => createPlain(`${repeatToLength("\xe9 ", bytes)}${PAYLOAD}`),
  "reversed words": (bytes) => createPlain(`${repeatToLength("\xe2\x80\xaeab\n", bytes)}${PAYLOAD}`),
  "quoted-printable blanks": (bytes) =>
    createPlain(`${repeatToLength("=20=\n", bytes)}${PAYLOAD}`, "Content-Transfer-Encoding: quoted-printable\n"),
  "Base64 padded on every line": (bytes) =>
    createPlain(`${repeatToLength("IA==\n", bytes)}${btoa(PAYLOAD)}`, "Content-Transfer-Encoding: base64\n"),
  "plain-text links": (bytes) => createPlain(`${repeatToLength("http://a.example/b ", bytes)}${PAYLOAD}`),
  "repeated PGP armor header lines": (bytes) =>
    createPlain(`${PAYLOAD} http://a.example\n${repeatToLength("-----BEGIN PGP MESSAGE-----\n", bytes)}`),
  "many unknown headers": (bytes) => `${repeatToLength("X-Pad: a\n", bytes)}${createPlain(PAYLOAD)}`,
  "many known headers": (bytes) =>
    `${repeatToLength("Received: from a ([203.0.113.1]) by b\n", bytes)}${createPlain(PAYLOAD)}`,
  "one long header": (bytes) => `To: ${repeatToLength("a@b.example, ", bytes)}\n${createPlain(PAYLOAD)}`,
  "nested comments in From": (bytes) => `From: ${repeatToLength("(a:", bytes)}\n${createPlain(PAYLOAD)}`,
  "encoded words": (bytes) => `Subject: ${repeatToLength("=?utf-8?q?a?= ", bytes)}\n${createPlain(PAYLOAD)}`,
  "10,000 nested parts": () =>
    `${HEADERS}${repeatIndexed(10_000, (n) => `Content-Type: multipart/mixed; boundary=b${n}\n\n--b${n}\n`)}\n${PAYLOAD}\n`,
  "10,000 nested messages": () => `${HEADERS}${"Content-Type: message/rfc822\n\n".repeat(10_000)}\n${PAYLOAD}\n`,
  "nested encoded messages": (bytes) =>
    `${HEADERS}${"Content-Type: message/rfc822\nContent-Transfer-Encoding: quoted-printable\n\n".repeat(50)}\n${repeatToLength("--b\n", bytes)}${PAYLOAD}\n`,
  "many empty parts": (bytes) => createMixed(`${repeatToLength("--b\n\n", bytes)}--b\n\n${PAYLOAD}\n--b--`),
  "many HTML parts": (bytes) =>
    createMixed(`${repeatToLength("--b\nContent-Type: text/html\n\n<p>a\n", bytes)}--b\n\n${PAYLOAD}\n--b--`),
  "many named attachments": (bytes) =>
    createMixed(
      `${repeatToLength(`--b\nContent-Type: image/png; name="${"=?utf-8?q?a?=".repeat(100)}"\n\n`, bytes)}--b\n\n${PAYLOAD}\n--b--`,
    ),
  "parts with many headers": (bytes) =>
    createMixed(`${repeatToLength(`--b\n${"Subject: a\n".repeat(30)}\n`, bytes)}--b\n\n${PAYLOAD}\n--b--`),
  "many encoded messages": (bytes) =>
    createMixed(
      `${repeatToLength(`--b\nContent-Type: message/rfc822\nContent-Transfer-Encoding: quoted-printable\n\nContent-Type: multipart/mixed; boundary=c\n\n${"--c\n\n".repeat(5_000)}`, bytes)}--b\n\n${PAYLOAD}\n--b--`,
    ),
  "false boundaries in the top-level headers": (bytes) => `${repeatToLength("--x\n", bytes)}${createPlain(PAYLOAD)}`,
  "false boundaries in a part's headers": (bytes) =>
    createMixed(`--b\n${repeatToLength("--x\n", bytes)}--b\n\n${PAYLOAD}\n--b--`),
  "short words in PGP armor": (bytes) =>
    createPlain(
      `-----BEGIN PGP MESSAGE-----\n${repeatToLength(`${"a".repeat(39)} `, bytes)}${PAYLOAD}\n-----END PGP MESSAGE-----`,
    ),
  "false boundaries": (bytes) => createMixed(`--b\n\n${repeatToLength("--x\n", bytes)}--b\n\n${PAYLOAD}\n--b--`),
  "10,000 nested tags": () => createHtml(`${"<div>".repeat(10_000)}${PAYLOAD}`),
  "unclosed nested tags": (bytes) => createHtml(`${repeatToLength("<div>", bytes)}${PAYLOAD}`),
  "nested tables": (bytes) => createHtml(`${repeatToLength("<table><tr><td>", bytes)}${PAYLOAD}`),
  "nested lists": () => createHtml(`${"<ul><li>".repeat(5_000)}${PAYLOAD}`),
  "unmatched end tags": () => createHtml(`${"<span>".repeat(11_900)}${"</i>".repeat(11_900)}${PAYLOAD}`),
  "unclosed formatting": () =>
    createHtml(`<p>${repeatIndexed(5_000, (n) => `<b id=${n}>`)}${"<p>a".repeat(5_000)}${PAYLOAD_HTML}`),
  "unclosed formatting within the limit": () =>
    createHtml(
      `<p>${repeatIndexed(5, (n) => `<b id=${n} ${repeatIndexed(10, (k) => `a${k} `)}>`)}${"<p>a".repeat(9_900)}${PAYLOAD_HTML}`,
    ),
  "an unclosed link with many attributes": () =>
    createHtml(`<p><a ${repeatIndexed(20_000, (n) => `a${n} `)}>${"<p>a".repeat(20_000)}${PAYLOAD_HTML}`),
  "attributes within the limit": () =>
    createHtml(`<p ${repeatIndexed(79_000, (n) => `a${n.toString(36)} `)}>${PAYLOAD}`),
  "nested tags within the limit": () => createHtml(`${"<div>".repeat(23_900)}${PAYLOAD}`),
  "body tags that add attributes": () =>
    createHtml(`${repeatIndexed(23_900, (n) => `<body a${n} b${n}>`)}${PAYLOAD_HTML}`),
  "many attributes": (bytes) => createHtml(`<p ${repeatIndexed(bytes / 10, (n) => `a${n.toString(36)} `)}>${PAYLOAD}`),
  "many attributes with brackets": (bytes) =>
    createHtml(`<p ${repeatIndexed(bytes / 100, (n) => `a${n.toString(36)}=">" `)}>${PAYLOAD}`),
  "a long comment first": (bytes) => createHtml(`<!--${repeatToLength("a ", bytes)}-->${PAYLOAD_HTML}`),
  "a long style sheet first": (bytes) =>
    createHtml(`<style>${repeatToLength(".a{color:red}", bytes)}</style>${PAYLOAD_HTML}`),
  "one rule for many selectors": (bytes) =>
    createHtml(
      `<style>${repeatIndexed(2_000, (n) => `.a${n},`)}p{${repeatToLength("color:red;", bytes / 1_000)}}</style>${repeatIndexed(2_000, (n) => `<i class=a${n}>a</i>`)}${PAYLOAD_HTML}`,
    ),
  "a leading data: image": (bytes) =>
    createHtml(`<img src="data:image/png;base64,${repeatToLength("QUJD", bytes)}">${PAYLOAD_HTML}`),
  "hidden text first": (bytes) =>
    createHtml(`<div style="display:none">${repeatToLength("meeting notes ", bytes)}</div>${PAYLOAD_HTML}`),
  "hidden paragraphs first": (bytes) =>
    createHtml(`${repeatToLength('<p style="display:none">meeting notes</p>', bytes)}${PAYLOAD_HTML}`),
  "empty tags around": (bytes) =>
    createHtml(`${repeatToLength("<b></b>", bytes / 2)}${PAYLOAD_HTML}${repeatToLength("<b></b>", bytes / 2)}`),
  "many links": (bytes) =>
    createHtml(`${repeatToLength('<a href="http://a.example/">a.b.example</a>', bytes)}${PAYLOAD_HTML}`),
  entities: (bytes) => createHtml(`${repeatToLength("&nbsp;&amp", bytes)}${PAYLOAD_HTML}`),
  "opening brackets": (bytes) => createHtml(`${repeatToLength("< ", bytes)}${PAYLOAD_HTML}`),
};
