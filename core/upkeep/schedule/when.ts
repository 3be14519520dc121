import { Refusal } from "../../base/errors.ts";

/** In the order of cron, launchd and `Date`. */
export const DAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"] as const;

/** A moment of the week, in local time. `day` indexes `DAYS`. */
export interface When {
  day: number;
  hour: number;
  minute: number;
}

function parseDay(text: string): number {
  const typed = text.trim().toLowerCase();
  const day = typed.length < 2 ? -1 : DAYS.findIndex((name) => `${name.toLowerCase()}s`.startsWith(typed));
  if (day === -1) throw new Refusal(`--day must name a day of the week, such as mon or Friday, not "${text}".`);
  return day;
}

/** Reads a day's name or its start, and a time such as `9:00`, `21:30` or `9pm`. */
export function parseWhen(day: string, time: string): When {
  const [, hours, minutes, half] = /^(\d\d?)(?:[:.h](\d\d))? ?(?:([ap])m)?$/.exec(time.trim().toLowerCase()) ?? [];
  const [hour, minute] = [Number(hours), Number(minutes ?? 0)];
  if (!(half ? hour >= 1 && hour <= 12 : hour <= 23) || minute > 59) {
    throw new Refusal(`--time must be a time of day, such as 09:00, 21:30 or 9pm, not "${time}".`);
  }
  return { day: parseDay(day), hour: half ? hour % 12 + (half === "p" ? 12 : 0) : hour, minute };
}

/** `09:00` */
export function clockTime({ hour, minute }: When): string {
  return [hour, minute].map((part) => String(part).padStart(2, "0")).join(":");
}
