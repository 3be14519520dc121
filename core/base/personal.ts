// A number is personal by its shape, its checksum or its label, never by its length alone: logs are full of
// timestamps and ids. Every repeat is bounded, so the cost is linear.

const EMAIL =
  /(?<![\p{L}\d_.%+-])([\p{L}\d_.%+-]{1,64})@((?:[\p{L}\d-]{1,63}\.){1,8}\p{L}{2,24})(?![\p{L}\d])(?=(:[~/]|:[\w.-]{1,100}\/)?)/gu;

/** Matches any of the forms, unless it is part of a longer word, number, version or id. */
function standalone(...forms: RegExp[]): RegExp {
  return new RegExp(`(?<!\\w|\\w[.-])(?:${forms.map(({ source }) => source).join("|")})(?!\\w|[.-]\\d)`, "g");
}

const CARD = standalone(
  /\d{13,19}/,
  /\d{4}(?:[ -]\d{4}){3}/,
  /\d{4}[ -]\d{6}[ -]\d{4,5}/, // American Express, Diners Club
);
const ISSUER = /^(?:4|5[0-8]|6|3[04-9]|2[2-7])/;
const SOCIAL_SECURITY = standalone(/(?!000|666|9)\d{3}-(?!00)\d\d-(?!0000)\d{4}/);
const NORTH_AMERICAN = standalone(
  /(?:\+?1[ .-]?)?\([2-9]\d\d\)[ -]?\d{3}[ .-]\d{4}/,
  /(?:\+?1[ .-])?[2-9]\d\d(?:-\d{3}-|\.\d{3}\.)\d{4}/,
  /\+1(?:[ .-]?\d){10}/,
);
const INTERNATIONAL = standalone(/\+[2-9](?:[ .()-]{0,2}\d){8,14}/);
const LABEL = /\b(?:ssn|social security|(?:tele|cell)?phone|tel|mobile|fax|call me (?:at|on))/;
const LABELLED = new RegExp(
  `(${LABEL.source}(?:[ _-]?(?:number|no))?(?: is)?[ "':=#.]{1,6})\\(?\\d(?:[ .()/-]{0,2}\\d){8,14}(?![\\d:])`,
  "gi",
);

/** `git@host.org:path`, `icon@2x.png` and `react@19.0.0-rc.final` only look like addresses. */
function isAddress(user: string, host: string, path: string | undefined): boolean {
  return user !== "git" && path === undefined && !/^(?:\dx\.|v?\d+\.\d)/.test(host);
}

function isCard(number: string): boolean {
  const digits = [...number.replace(/\D/g, "")].reverse().map(Number);
  const luhn = digits.reduce((sum, digit, at) => sum + (at % 2 === 0 ? digit : digit * 2 - (digit > 4 ? 9 : 0)), 0);
  return ISSUER.test(number) && luhn % 10 === 0;
}

/** Puts `mask` in place of e-mail addresses and of phone, card and social security numbers. */
export function maskPersonal(text: string, mask: string): string {
  return text
    .replace(EMAIL, (whole, user, host, path) => isAddress(user, host, path) ? mask : whole)
    .replace(CARD, (number) => isCard(number) ? mask : number)
    .replace(SOCIAL_SECURITY, mask)
    .replace(NORTH_AMERICAN, mask)
    .replace(INTERNATIONAL, (number) => /^\+\d+\.\d+$/.test(number) ? number : mask)
    .replace(LABELLED, `$1${mask}`);
}
