// Runs the program. The first message is its compiled module, and each later one a request.

let program;

onmessage = ({ data }) => {
  if (data instanceof WebAssembly.Module) {
    program = new WebAssembly.Instance(data).exports;
    return;
  }
  const head = new TextEncoder().encode(JSON.stringify(data.request) + "\n");
  const file = new Uint8Array(data.file ?? []);
  // Memory moves when it grows, so it is looked up anew each time.
  const buffer = (length) => {
    const start = program.buffer() >>> 0;
    return new Uint8Array(program.memory.buffer, start, length);
  };
  program.reserve(head.length + file.length);
  buffer(head.length).set(head);
  buffer(head.length + file.length).set(file, head.length);
  postMessage(JSON.parse(new TextDecoder().decode(buffer(program.serve()))));
};
