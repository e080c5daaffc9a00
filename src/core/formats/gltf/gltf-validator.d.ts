declare module 'gltf-validator' {
  interface Options {
    writeTimestamp?: boolean;
    externalResourceFunction?: (uri: string) => Promise<Uint8Array>;
  }
  interface Message {
    code: string;
    message: string;
    severity: 0 | 1 | 2 | 3;
    pointer?: string;
  }
  export function validateBytes(data: Uint8Array, options?: Options): Promise<{ issues: { messages: Message[] } }>;
}
