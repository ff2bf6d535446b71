// Put before Daybook's bundle, this notes its wasm instance, whose memory never shrinks and so shows its peak.
const { Instance } = WebAssembly;
let memory;
WebAssembly.Instance = new Proxy(Instance, {
  construct(_, args) {
    const instance = new Instance(...args);
    ({ memory } = instance.exports);
    return instance;
  },
});

export const Memory = { fetch: () => Response.json(memory.buffer.byteLength / 2 ** 20) };
