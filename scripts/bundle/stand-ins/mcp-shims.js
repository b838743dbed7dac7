// Stands in for the MCP SDK's Node shims, which bring Ajv: 220 KB to load at each start of the server. The SDK validates
// only the replies to an elicitation with it, and no tool of ours asks for one.
export const { process } = globalThis;

export class DefaultJsonSchemaValidator {
  getValidator() {
    throw new Error('The bundle has no JSON Schema validator. Give the MCP server a `jsonSchemaValidator`.');
  }
}
