# The agent server alone. Each tester installs the extension in their own browser.
FROM node:24-slim AS build
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY scripts/release/bundle-server.ts ./
COPY lib lib
COPY server server
RUN node --input-type=module --eval \
  "import { bundleServer } from './bundle-server.ts'; await bundleServer(process.cwd() + '/server', process.cwd() + '/dist');"

FROM node:24-slim
COPY --from=build /source/package.json /app/
COPY --from=build /source/dist /app/dist
RUN printf '#!/bin/sh\nexec node /app/dist/main.js --data-dir /data "$@"\n' > /usr/local/bin/sidescope \
  && chmod 755 /usr/local/bin/sidescope \
  && install -d -o node -g node -m 700 /data
USER node
EXPOSE 9080
HEALTHCHECK --interval=10s --start-period=30s \
  CMD ["node", "--eval", "fetch('http://127.0.0.1:9080/readyz').then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["sidescope"]
CMD ["serve", "--host", "0.0.0.0"]
