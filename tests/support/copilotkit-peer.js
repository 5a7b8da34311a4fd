// CopilotKit's runtime as an outside agent on loopback. It is installed apart, in the folder SIDESCOPE_COPILOTKIT.
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { join } from 'node:path';

const load = createRequire(join(process.env.SIDESCOPE_COPILOTKIT, 'package.json'));
const { BuiltInAgent, CopilotRuntime } = load('@copilotkit/runtime/v2');
const { createCopilotNodeListener } = load('@copilotkit/runtime/v2/node');

const runtime = new CopilotRuntime({ agents: { default: new BuiltInAgent({ model: 'openai/scripted' }) } });
const server = createServer(createCopilotNodeListener({ runtime, basePath: '/api/copilotkit' }));
server.listen(0, '127.0.0.1', () => {
  console.log(`http://127.0.0.1:${server.address().port}/api/copilotkit/agent/default/run`);
});
