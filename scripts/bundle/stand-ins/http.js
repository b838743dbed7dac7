// Stands in for `node:http`. Importing that reads its `WebSocket` getter, which from Node 22 on loads all of undici.
const http = process.getBuiltinModule('node:http');

export const { Agent, createServer, request, STATUS_CODES } = http;
export default http;
