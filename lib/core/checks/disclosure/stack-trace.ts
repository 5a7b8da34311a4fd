import type { Check } from '../check.ts';
import { errorsMatching } from './error-output.ts';

export const stackTrace: Check = {
  id: 'stack-trace',
  title: 'Stack trace in an error response',
  severity: 'low',
  confidence: 'firm',
  cwe: 209,
  judgesProbes: true,
  description:
    'When a request fails, the application shows a stack trace or the place in its source where it failed. That reveals file paths, libraries and internal structure, which help an attacker to find and aim other attacks.',
  steps: ['Send the request in the evidence.', 'Read the highlighted part of the response.'],
  remedy:
    'Turn off detailed errors in production. Log the details on the server, and show users a generic message with a reference number.',
  ...errorsMatching({
    Python: /File (?:\\?"|&quot;|&#34;)[^"\n]{1,200}\.py(?:\\?"|&quot;|&#34;), line \d+, in /,
    Java: /at [a-z][\w$.]{3,200}\.[\w$<>]{1,80}\(\w{1,80}\.(?:java|kt|scala|groovy):\d+\)/,
    '.NET':
      /at [A-Z][\w.`<>+]{3,200}\([^()\n]{0,300}\) in [^\n]{1,260}:line \d+|at (?:System|Microsoft)\.[\w.`<>+]{3,200}\(/,
    'Node.js': /at (?:[\w$.<>&;[\] ]{1,120} \()?(?:file:\/\/|node:|\/|[A-Z]:\\)[^\s():]{1,260}:\d+:\d+/,
    PHP: /#\d{1,3} [^\s(]{1,260}\.php\(\d+\): |in (?:<b>)?[^\s<]{1,260}\.php(?:<\/b>)? on line (?:<b>)?\d+/,
    Ruby: /[\w/-]{1,3}\.rb:\d+:in (?:[`']|&#39;)[\w#.]{0,80}/,
    Go: /goroutine \d+ \[running\]:/,
  }),
};
