// Makes a browser fail the static site as real ones do. Each function is sent to the browser as text.

/** In the worker, before its own code. */
export function obeyFaults(lacks) {
  for (const [owner, name] of lacks.map((each) => each.split("."))) {
    delete globalThis[owner][name];
    delete Object.getPrototypeOf(globalThis[owner])[name];
  }
  let faults = {};
  addEventListener("message", (event) => {
    if (event.data.faults || (faults.isDeaf && event.data.name === "request")) {
      faults = event.data.faults ?? faults;
      event.stopImmediatePropagation();
    }
  });
  const wrap = (owner, name, instead) => {
    const real = owner[name];
    owner[name] = function (...values) {
      return instead(() => real.apply(this, values), this, ...values);
    };
  };
  const refuse = (name) => {
    throw new DOMException("As the test asked.", name);
  };
  wrap(globalThis, "postMessage", (real, _, reply) => (faults.isMute && reply.result?.body) || real());
  wrap(IDBObjectStore.prototype, "put", (real) =>
    faults.storageIsFull ? refuse("QuotaExceededError") : real(),
  );
  wrap(FileSystemHandle.prototype, "queryPermission", async (real, _, { mode }) =>
    faults.mayNotWrite && mode === "readwrite" ? "prompt" : real(),
  );
  wrap(FileSystemDirectoryHandle.prototype, "keys", (real) =>
    faults.mayNotRead ? refuse("NotAllowedError") : real(),
  );
  const { getFileHandle } = FileSystemDirectoryHandle.prototype;
  wrap(FileSystemDirectoryHandle.prototype, "getFileHandle", async (_, folder, name, options) => {
    const names = faults.ignoresCase ? await Array.fromAsync(folder.keys()) : [];
    const onDisk = names.find((each) => each.toLowerCase() === name.toLowerCase());
    return getFileHandle.call(folder, onDisk ?? name, options);
  });
  wrap(FileSystemFileHandle.prototype, "createWritable", async (real, handle) => {
    if (faults.mayNotWrite || faults.diskIsFullAt === handle.name) {
      refuse(faults.mayNotWrite ? "NotAllowedError" : "QuotaExceededError");
    }
    const stream = await real();
    if (faults.cannotReplace === handle.name) {
      stream.close = async () => refuse("InvalidStateError");
    }
    if (faults.rivalWrites?.[0] === handle.name) {
      const rival = await real();
      await rival.write(faults.rivalWrites[1]);
      await rival.close();
      faults = {};
    }
    return stream;
  });
}

/** In the page, before its own code. The faults last over a reload. */
export function admitFaults([lacks, obeyFaults]) {
  for (const [owner, name] of lacks.map((each) => each.split("."))) {
    delete globalThis[owner][name];
    delete Object.getPrototypeOf(globalThis[owner])[name];
  }
  // The browser's question would block the page, and no test can answer it.
  if (globalThis.FileSystemHandle?.prototype.requestPermission) {
    FileSystemHandle.prototype.requestPermission = FileSystemHandle.prototype.queryPermission;
  }
  const { createObjectURL } = URL;
  const prelude = `(${obeyFaults})(${JSON.stringify(lacks)});`;
  URL.createObjectURL = (blob) =>
    createObjectURL(blob.type === "text/javascript" ? new Blob([prelude, blob], { type: blob.type }) : blob);
  globalThis.Worker = class extends Worker {
    constructor(...values) {
      super(...values);
      globalThis.worker = Object.assign(this, { address: values[0] });
      const { isDeaf, isMute, ...lasting } = JSON.parse(sessionStorage.getItem("faults") ?? "{}");
      this.postMessage({ faults: isDeaf || isMute ? {} : lasting });
    }
  };
  globalThis.setFaults = (faults) => {
    sessionStorage.setItem("faults", JSON.stringify(faults));
    globalThis.worker.postMessage({ faults });
  };
}
