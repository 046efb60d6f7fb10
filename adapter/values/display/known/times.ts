// Dates and times in ISO 8601, which reads the same in every culture.
import type { Value } from '../../value';
import { requireValid } from '../collections/collection';
import { bigField, type Forms } from './form';

const Ticks = { second: 10_000_000n, minute: 600_000_000n, day: 864_000_000_000n };
const Days = { beforeUnixEpoch: 719_162, inAll: 3_652_059 };
const millisecondsInDay = 86_400_000;
/** A `DateTime` keeps its kind in the two bits above its ticks. */
const tickBits = 62n;
const kindSuffixes = ['', 'Z', ' (local)', ' (local)'];

const twoDigits = (value: bigint): string => String(value).padStart(2, '0');

function dateText(owner: Value, days: bigint): string {
  requireValid(owner, days >= 0 && days < Days.inAll);
  return new Date((Number(days) - Days.beforeUnixEpoch) * millisecondsInDay).toISOString().slice(0, 10);
}

function clockText(ticks: bigint): string {
  const seconds = ticks / Ticks.second;
  const fraction = `.${String(ticks % Ticks.second).padStart(7, '0')}`.replace(/\.?0*$/, '');
  return [seconds / 3600n, (seconds / 60n) % 60n, seconds % 60n].map(twoDigits).join(':') + fraction;
}

const instantText = (owner: Value, ticks: bigint): string =>
  `${dateText(owner, ticks / Ticks.day)}T${clockText(ticks % Ticks.day)}`;

const ticksOf = (dateTime: Value): bigint => bigField(dateTime, '_dateData') & ((1n << tickBits) - 1n);

const dateTimeText = (value: Value): string =>
  instantText(value, ticksOf(value)) + (kindSuffixes[Number(bigField(value, '_dateData') >> tickBits)] ?? '');

/** It stores the time in UTC. */
function dateTimeOffsetText(value: Value): string {
  const offset = bigField(value, '_offsetMinutes') * Ticks.minute;
  const zone = (offset < 0n ? '-' : '+') + clockText(offset < 0n ? -offset : offset).slice(0, -3);
  return instantText(value, ticksOf(value.field('_dateTime')) + offset) + zone;
}

function timeSpanText(value: Value): string {
  const signed = bigField(value, '_ticks');
  const ticks = signed < 0n ? -signed : signed;
  const days = ticks >= Ticks.day ? `${ticks / Ticks.day}.` : '';
  return (signed < 0n ? '-' : '') + days + clockText(ticks % Ticks.day);
}

function timeOnlyText(value: Value): string {
  const ticks = bigField(value, '_ticks');
  requireValid(value, ticks >= 0n && ticks < Ticks.day);
  return clockText(ticks);
}

export const timeForms: Forms = {
  'System.DateTime': { text: dateTimeText },
  'System.DateTimeOffset': { text: dateTimeOffsetText },
  'System.TimeSpan': { text: timeSpanText },
  'System.DateOnly': { text: (value) => dateText(value, bigField(value, '_dayNumber')) },
  'System.TimeOnly': { text: timeOnlyText },
};
