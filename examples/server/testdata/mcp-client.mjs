// Lists and calls a server's tools with the official TypeScript client, and prints what came back.
// It is run from the folder that holds node_modules, with the server's address and a token.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [address, token] = process.argv.slice(1);
const client = new Client({ name: "test", version: "1" });
await client.connect(new StreamableHTTPClientTransport(new URL(address), { requestInit: { headers: { Authorization: `Bearer ${token}` } } }));
const call = (name, args) => client.callTool({ name, arguments: args });

const tools = (await client.listTools()).tools.map((tool) => tool.name);
const results = {
  suggest: await call("suggest_standing_order", { text: "Tell me when the rent is due" }),
  tooShort: await call("suggest_standing_order", { text: "a" }),
  orders: await call("list_standing_orders"),
  told: await call("list_told", {}),
  remember: await call("remember", { text: "Lives in Oslo" }),
  recall: await call("recall", { query: "Oslo" }),
};
await client.close();
console.log(JSON.stringify({ tools, results }));
