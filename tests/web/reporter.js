// Reports each test as cmocka does, which is what tests/run.sh counts.
import { inspect } from 'node:util';

export default async function* report(events) {
  for await (const { type, data } of events) {
    if (type === 'test:pass') yield `[       OK ] ${data.name}\n`;
    if (type === 'test:fail') yield `${inspect(data.details.error.cause ?? data.details.error)}\n[  FAILED  ] ${data.name}\n`;
    if (type === 'test:stdout' || type === 'test:stderr') yield data.message;
  }
}
